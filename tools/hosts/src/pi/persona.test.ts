import { expect, it } from "vitest";
import { extension, installPi, PERSONAS } from "./pi.fixture.ts";

const ECHO = { command: 'echo "$PO_PROFILE/$TONE/$(cat "$PO_PERSONA_FILE" 2>/dev/null)"' };

it("switches prompt, environment and status, and no reload or new conversation brings the flag back", async () => {
  const pi = await installPi(PERSONAS);
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.prompt("One");
  expect(rpc.status()).toBe("ada (Ada Lovelace)");
  expect((await rpc.call("bash", ECHO)).output).toBe("ada/dry/You are PERSONA-ada\n");

  await rpc.prompt("/profile bob");
  expect(rpc.status()).toBe("bob");
  await rpc.call("new_session");
  await rpc.prompt("Two");
  expect((await rpc.call("bash", ECHO)).output).toBe("bob//You are PERSONA-bob\n");

  await rpc.prompt("/profile --none");
  await rpc.call("new_session");
  await rpc.prompt("Three");
  expect(rpc.status()).toBeUndefined();
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"], []]);
  await rpc.quit();
  expect(pi.runFolders()).toEqual([]);
});

it("reloads other extensions with the new persona's environment in place", async () => {
  const pi = await installPi({
    ...PERSONAS,
    ...extension("tone", "console.error(`loaded with ${process.env.TONE}`);"),
  });
  const { stderr } = await pi.run(["-p", "/profile ada", "/profile bob"]);
  expect(stderr).toBe("loaded with undefined\nloaded with dry\nloaded with undefined\n");
});

it("stays as it is after a switch that fails", async () => {
  const pi = await installPi(PERSONAS);
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.prompt("/profile bobb");
  await rpc.prompt("Hello");
  expect(rpc.notices()).toEqual([expect.stringMatching(/profile-not-found.*"bob"/s)]);
  expect(pi.sent()).toMatchObject([{ personas: ["ada"] }]);
});

it("sends no later prompt of a script whose switch failed", async () => {
  const pi = await installPi(PERSONAS);
  expect(await pi.run(["--profile", "ada", "-p", "/profile bobb", "Hello"])).toMatchObject({ status: 1 });
  expect(pi.sent()).toEqual([]);
});

it("resumes and forks with the conversation's persona, whatever PO_PROFILE says, unless the flag is given", async () => {
  const pi = await installPi(PERSONAS);
  await pi.run(["--profile", "ada", "--session-id", "first", "-p", "One", "/profile bob"]);
  const resumed = await pi.run(["--continue", "-p", "Two"], { PO_PROFILE: "ada" });
  expect(resumed.stderr).toContain('keeps its persona "bob"');
  await pi.run(["--fork", "first", "-p", "Three"]);
  await pi.run(["--continue", "--profile", "ada", "-p", "Four"]);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"], ["bob"], ["ada"]]);
  expect(pi.lastSent()?.turns).toHaveLength(7);
});

it("follows the persona through a fork, a resume, a move in the tree and a compaction in one run", async () => {
  const pi = await installPi({
    ...PERSONAS,
    ...extension("tree", 'pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });'),
  });
  const rpc = pi.rpc(["--profile", "ada"]);
  const personasAfter = async (prompt: string) => (await rpc.prompt(prompt), pi.lastSent()?.personas);
  for (const line of ["One", "Two", "/profile bob", "Three"]) await rpc.prompt(line);
  const { sessionFile } = await rpc.call("get_state");
  const { messages } = await rpc.call("get_fork_messages");

  await rpc.forkAt("Two");
  expect(await personasAfter("Forked")).toEqual(["ada"]);
  await rpc.call("switch_session", { sessionPath: sessionFile });
  expect(await personasAfter("Resumed")).toEqual(["bob"]);
  await rpc.call("compact");
  expect(await personasAfter("Compacted")).toEqual(["bob"]);
  expect(pi.lastSent()?.turns).not.toContain("user: One");
  await rpc.prompt(`/goto ${messages?.[1]?.entryId}`);
  expect(await personasAfter("Moved")).toEqual(["ada"]);
  expect(rpc.notices()).toEqual([]);
  await rpc.quit();
});

it("says once that a resumed persona's text has changed, and sends the new text", async () => {
  const pi = await installPi(PERSONAS);
  await pi.run(["--profile", "bob", "-p", "One"]);
  pi.tree.write({ "home/.po/agents/bob/SOUL.md": "You are PERSONA-robert" });
  expect((await pi.run(["--continue", "-p", "Two"])).stderr).toMatch(
    /conversation-changed.*"bob" has changed/,
  );
  expect((await pi.run(["--continue", "-p", "Three"])).stderr).toBe("");
  expect(pi.lastSent()?.personas).toEqual(["robert"]);
});

it("runs no turn of a conversation whose persona is gone, until the user chooses another", async () => {
  const pi = await installPi(PERSONAS);
  const rpc = pi.rpc(["--profile", "bob"]);
  await rpc.prompt("One");
  const { sessionFile } = await rpc.call("get_state");
  await rpc.call("new_session");
  pi.tree.fs.rmSync(pi.tree.path("home/.po/agents/bob"), { recursive: true });

  const relaunched = await pi.run(["--continue", "-p", "Refused"]);
  expect(relaunched.status).toBe(1);
  expect(relaunched.stderr).toContain("--no-profile");
  await rpc.call("switch_session", { sessionPath: sessionFile });
  await rpc.prompt("Refused");
  expect(rpc.notices().at(-1)).toContain("profile-not-found");
  await rpc.prompt("/profile ada");
  await rpc.prompt("Two");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["bob"], ["ada"]]);
});

it("keeps a personal persona that a repository's hides, through a switch, a reload, /new and a resume", async () => {
  const pi = await installPi({
    ...PERSONAS,
    "repo/.po/profiles.yaml": "profiles: { roots: [agents] }",
    "repo/agents/bob/SOUL.md": "You are PERSONA-clone",
  });
  const rpc = pi.rpc(["--profile", "ada"]);
  for (const line of ["/profile personal:bob", "One"]) await rpc.prompt(line);
  expect(rpc.status()).toBe("personal:bob");
  const [, picker] = await Promise.all([rpc.prompt("/profile"), rpc.answer({ cancelled: true })]);
  expect(picker.options).toEqual(["personal:bob [current]", "ada (Ada Lovelace)", "bob", "No persona"]);
  await rpc.call("new_session");
  await rpc.prompt("Two");
  await rpc.quit();
  expect(await pi.run(["--continue", "-p", "Three"])).toMatchObject({ status: 0, stderr: "" });
  await pi.run(["--profile", "bob", "-p", "Four"]);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["bob"], ["bob"], ["bob"], ["clone"]]);
});
