import { example, type Responder } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { AGENT_FOLDER, calling, installPi, LIBRARY, PERSONAS } from "./pi.fixture.ts";

const EXAMPLES = {
  ...example(LIBRARY, "brief"),
  ...example(LIBRARY, "long"),
  [`${LIBRARY}/config.json`]: '{ "schemaVersion": 2, "defaultProfileId": "brief" }',
};
const pair = (id: string) => [`user: Question of ${id}`, `assistant: Answer of ${id}`];

/** The example in each request, which must be its first two turns and occur nowhere else. */
function examplesIn(requests: readonly { turns: readonly string[] }[]) {
  return requests.map(({ turns }) => {
    const id = /^user: Question of (\w+)$/.exec(turns[0] ?? "")?.[1] ?? null;
    expect(turns.filter((turn) => /(Question|Answer) of/.test(turn))).toEqual(id ? pair(id) : []);
    expect(turns.slice(0, id ? 2 : 0)).toEqual(id ? pair(id) : []);
    return id;
  });
}

it.each(["chat/plain", "claude/thinker", "responses/newer"])(
  "puts the example in front of a new conversation with %s, and stores none of its text",
  async (model) => {
    const pi = await installPi({ ...PERSONAS, ...EXAMPLES });
    await pi.run(["--profile", "ada", "--model", model, "-p", "Hello"]);
    expect(pi.sent()).toMatchObject([{ personas: ["ada"], turns: [...pair("brief"), "user: Hello"] }]);
    expect(pi.storedSessions()).toMatch(/"id":"brief","revision":"[0-9a-f]{64}"/);
    expect(pi.storedSessions()).not.toMatch(/(Question|Answer) of/);
  },
);

it("sends it once in each request of a retry and a tool loop", async () => {
  const respond: Responder = (response, request, index) =>
    index === 0
      ? response.writeHead(500).end("{}")
      : calling("bash", { command: "true" })(response, request, index);
  const pi = await installPi(EXAMPLES, { respond });
  await pi.run(["-p", "Hello"]);
  expect(examplesIn(pi.sent())).toEqual(["brief", "brief", "brief"]);
  expect(pi.lastSent()?.turns.at(-1)).toMatch(/^tool:/);
});

it("keeps it with its conversation through a switch, a fork, a compaction and a resume", async () => {
  const pi = await installPi({ ...PERSONAS, ...EXAMPLES });
  const rpc = pi.rpc();
  for (const line of ["/prefill use long", "One", "/prefill use brief", "/profile bob", "Two", "Three"])
    await rpc.prompt(line);
  await rpc.forkAt("Three");
  await rpc.prompt("Forked");
  expect(examplesIn(pi.sent())).toEqual(["long", "long", "long", "long"]);

  await rpc.call("compact");
  const summaries = pi.sent().slice(4);
  expect(new Set(examplesIn(summaries))).toEqual(new Set([null]));
  await rpc.prompt("Compacted");
  await pi.run(["--continue", "-p", "Resumed"]);
  await rpc.call("new_session");
  await rpc.prompt("New");
  expect(examplesIn(pi.sent().slice(4 + summaries.length))).toEqual(["long", "long", "brief"]);
});

it("adds none to a conversation that began without one", async () => {
  const pi = await installPi({});
  await pi.run(["-p", "One"]);
  pi.tree.write(EXAMPLES);
  const { stderr } = await pi.run(["--continue", "-p", "/prefill use long", "Two"]);
  expect(stderr).toBe(
    "Example of this conversation: none\nExample for new conversations (/new): long (your choice)\n",
  );
  expect(examplesIn(pi.sent())).toEqual([null, null]);
});

it("stops sending an example whose files have changed, and says so once", async () => {
  const pi = await installPi(EXAMPLES);
  const rpc = pi.rpc();
  await rpc.prompt("One");
  pi.tree.write({ [`${LIBRARY}/brief/assistant.md`]: "Answer of another kind" });
  await rpc.prompt("Two");
  await rpc.prompt("Three");
  expect(rpc.notices()).toEqual([expect.stringMatching(/no longer sent.*"brief" have changed/)]);
  await rpc.prompt("/prefill reload");
  expect(rpc.notices().at(-1)).toMatch(/^Valid examples: 2\.\n.*brief, not sent \(its files have changed\)/);
  expect(examplesIn(pi.sent())).toEqual(["brief", null, null]);
});

it("sends none under PI_PREFILL_OFF, in new conversations and in resumed ones", async () => {
  const pi = await installPi(EXAMPLES);
  const off = { PI_PREFILL_OFF: "1" };
  await pi.run(["-p", "/prefill use long", "Forced off"], off);
  await pi.run(["-p", "On"]);
  await pi.run(["--continue", "-p", "Forced off"], off);
  await pi.run(["--continue", "-p", "On again"]);
  expect(examplesIn(pi.sent())).toEqual([null, "brief", null, "brief"]);
});

it("leaves a running conversation its example after /prefill off, and gives the next none", async () => {
  const pi = await installPi(EXAMPLES);
  const rpc = pi.rpc();
  for (const line of ["One", "/prefill off", "Two"]) await rpc.prompt(line);
  expect(rpc.notices()).toEqual([
    "Example of this conversation: brief\nExample for new conversations (/new): off (your choice)",
  ]);
  await pi.run(["--continue", "--no-prefill", "-p", "Resumed"]);
  await rpc.call("new_session");
  await rpc.prompt("New");
  expect(examplesIn(pi.sent())).toEqual(["brief", "brief", "brief", null]);
});

it("reads the example once for a prompt, so that an edit does not change a tool loop halfway", async () => {
  const respond = calling("bash", { command: `echo Edited > "$HOME/.po/prefills/brief/user.md"` });
  const pi = await installPi(EXAMPLES, { respond });
  await pi.run(["-p", "One", "Two"]);
  expect(examplesIn(pi.sent())).toEqual(["brief", "brief", null, null]);
});

it("takes the choice from the command line, until /prefill makes another", async () => {
  const pi = await installPi({ ...PERSONAS, ...EXAMPLES });
  await pi.run(["--prefill", "long", "-p", "Hello"]);
  await pi.run(["--no-prefill", "-p", "Hello"]);
  await pi.run(["--prefill", "long", "-p", "/prefill off", "/profile bob", "Hello"]);
  expect(await pi.run(["--prefill", "long", "--no-prefill", "-p", "Refused"])).toMatchObject({ status: 1 });
  expect(examplesIn(pi.sent())).toEqual(["long", null, null]);
});

it("takes a repository persona's example, else the binding of Pi's model, from Pi's own library", async () => {
  const library = `${AGENT_FOLDER}/prefills`;
  const pi = await installPi({
    ...example(library, "bound"),
    [`${library}/config.json`]: JSON.stringify({
      schemaVersion: 2,
      bindings: [{ id: "b-00000001", profileId: "bound", provider: "claude", model: null }],
    }),
    ...example("repo/.po/prefills", "team"),
    "repo/.po/profiles.yaml": "profiles: { roots: [agents] }",
    "repo/agents/house/profile.md": "---\nname: House\nprefill: team\n---\nYou are the house.",
  });
  await pi.run(["-p", "Hello"]);
  await pi.run(["--model", "claude/thinker", "-p", "Hello"]);
  await pi.run(["--model", "claude/thinker", "--profile", "house", "-p", "One", "/profile --none", "Two"]);
  expect(examplesIn(pi.sent())).toEqual([null, "bound", "team", "team"]);
});

it("begins no conversation while its example is unavailable, and /prefill off is a way out", async () => {
  const pi = await installPi({ ...EXAMPLES, [`${LIBRARY}/brief/user.md`]: " " });
  const { status, stderr } = await pi.run(["-p", "Refused"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/prefill-failed.*\/prefill off/s);
  await pi.run(["-p", "/prefill off", "Hello"]);
  expect(pi.sent()).toMatchObject([{ turns: ["user: Hello"] }]);
});

it("lists, previews and reports, and refuses what it does not know", async () => {
  const pi = await installPi({ ...EXAMPLES, [`${LIBRARY}/long/user.md`]: "Clear\x1b[2J" });
  const rpc = pi.rpc();
  for (const line of ["list", "preview", "preview long", "use lung", "stats", "status"])
    await rpc.prompt(`/prefill ${line}`);
  expect(rpc.notices()).toEqual([
    expect.stringContaining("brief (Name of brief): An example [default]\n  long (Name of long)"),
    expect.stringContaining("Answer of brief"),
    expect.stringContaining("Clear\\u001b[2J"),
    expect.stringMatching(/prefill-failed.*"long"/s),
    expect.stringMatching(/invalid-option.*"status"/s),
    "Example for this and new conversations: brief (the library's default)",
  ]);
});

it("creates an example in the menu, which the next prompt can use", async () => {
  const pi = await installPi({});
  const rpc = pi.rpc();
  const menu = rpc.prompt("/prefill");
  for (const value of [
    "Create an example",
    "made",
    "Made",
    "By menu",
    "Question of made",
    "Answer of made",
    "Quit",
  ])
    await rpc.answer({ value });
  await menu;
  await Promise.all([rpc.prompt("/prefill use"), rpc.answer({ value: "made (Made): By menu" })]);
  await rpc.prompt("Hello");
  expect(examplesIn(pi.sent())).toEqual(["made"]);
});

it("says at once whether the conversation keeps an example that is edited in the menu", async () => {
  const pi = await installPi(EXAMPLES);
  const rpc = pi.rpc();
  await rpc.prompt("One");
  const menu = rpc.prompt("/prefill");
  for (const text of ["Answer of another kind", "Answer of brief"]) {
    const steps = [
      "Edit an example",
      "brief (Name of brief) [current]: An example",
      "The assistant message",
      text,
    ];
    for (const value of steps) await rpc.answer({ value });
  }
  await rpc.answer({ value: "Quit" });
  await menu;
  await rpc.prompt("Two");
  expect(rpc.notices()).toEqual([
    "Saved brief.",
    expect.stringMatching(/no longer sent.*undo the change/s),
    "Saved brief.",
    "This conversation goes on with brief.",
  ]);
  expect(examplesIn(pi.sent())).toEqual(["brief", "brief"]);
});

it("binds an example to one of Pi's own models, and offers the current one first", async () => {
  const pi = await installPi(EXAMPLES);
  const rpc = pi.rpc(["--model", "claude/thinker"]);
  const menu = rpc.prompt("/prefill");
  for (const value of ["Manage bindings", "Add a binding", "long (Name of long): An example"])
    await rpc.answer({ value });
  const { options } = await rpc.answer({ value: "claude/thinker" });
  await rpc.answer({ value: "Quit" });
  await menu;
  await rpc.prompt("Hello");
  await pi.run(["-p", "Hello"]);
  expect(options?.slice(0, 5)).toEqual([
    "claude/thinker",
    "Any model of claude",
    "chat/plain",
    "Any model of chat",
    "chat/deep",
  ]);
  expect(examplesIn(pi.sent())).toEqual(["long", "brief"]);
});
