import { describe, expect, it } from "vitest";
import { PACKAGE, TARBALL } from "../installed.ts";
import { installPi, PERSONAS, UNAPPROVED } from "./pi.fixture.ts";

it("needs no set-up but pi install of the tarball", async () => {
  const pi = await installPi(PERSONAS, { source: `npm:po-profiles@file:${TARBALL}` });
  expect(await pi.run(["--profile", "ada", "-p", "Hello"])).toMatchObject({
    status: 0,
    stdout: "Reply 1.\n",
    stderr: "",
  });
  expect(pi.sent()).toMatchObject([{ personas: ["ada"], turns: ["user: Hello"] }]);
  expect(pi.lastSent()?.system).toMatch(/^You are a coding assistant.*\n\nYou are PERSONA-ada$/s);
  expect(pi.storedSessions()).not.toContain("PERSONA-ada");
  expect(pi.runFolders()).toEqual([]);
});

it("changes no request of a user who has no profiles", async () => {
  const pi = await installPi({});
  expect(await pi.run(["-p", "Hello"])).toMatchObject({ status: 0, stderr: "" });
  await pi.run(["--no-extensions", "-p", "Hello"]);
  const [withUs, without] = pi.sent();
  expect(withUs?.body.messages).toEqual(without?.body.messages);
});

it("takes the flag, then PO_PROFILE, then defaultProfile", async () => {
  const pi = await installPi({
    ...PERSONAS,
    "repo/.po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: house }",
    "repo/agents/house/SOUL.md": "You are PERSONA-house",
  });
  await pi.run(["--profile=ada", "--mode", "json", "Hello"], { PO_PROFILE: "bob" });
  await pi.run(["-p", "Hello"], { PO_PROFILE: "bob" });
  await pi.run(["-p", "Hello"]);
  await pi.run(["--no-profile", "-p", "Hello"], { PO_PROFILE: "bob" });
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"], ["house"], []]);
});

describe.each([
  { fault: "an unknown name", profile: "adda", files: {}, message: /profile-not-found.*"ada"/s },
  {
    fault: "a broken catalog",
    profile: "ada",
    files: { "repo/.po/profiles.yaml": "profiles: [" },
    message: /profiles\.yaml:\d+:\d+ error invalid-config/,
  },
  {
    fault: "a provider that is not there",
    profile: "clerk",
    files: {
      "home/.po/profiles.yaml": `profiles: { entries: { clerk: { persona: agents/bob, integration:
        { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} } } } }`,
    },
    message: /secret-provider-missing.*"vault"/,
  },
])("$fault", ({ profile, files, message }) => {
  it("fails the launch in print, JSON and RPC mode and in the terminal, and sends nothing", async () => {
    const pi = await installPi({ ...PERSONAS, ...files });
    const flag = ["--profile", profile];
    const rpc = pi.rpc(flag);
    rpc.running.child.stdin.write('{"type":"prompt","message":"Hello"}\n');
    for (const run of [
      rpc.running,
      pi.run([...flag, "-p", "Hello"]),
      pi.run([...flag, "--mode", "json", "Hello"]),
    ]) {
      const { status, stderr } = await run;
      expect(status).toBe(1);
      expect(stderr).toMatch(message);
    }
    expect(await pi.tui([...flag, "Hello"]).waitFor("[exit 1]")).toMatch(message);
    expect(pi.sent()).toEqual([]);
    expect(pi.runFolders()).toEqual([]);
  });
});

it("sends a persona once that the user appends too", async () => {
  const pi = await installPi(PERSONAS);
  await pi.run(["--profile", "bob", "--append-system-prompt", "You are PERSONA-bob", "-p", "Hello"]);
  expect(pi.sent()).toMatchObject([{ personas: ["bob"] }]);
});

it("works once when -e names a second copy of the installed package, also after a switch and /new", async () => {
  const pi = await installPi(PERSONAS, { source: `npm:po-profiles@file:${TARBALL}` });
  const rpc = pi.rpc(["-e", `${PACKAGE}/dist/pi.js`, "--profile=ada"]);
  for (const line of ["One", "/profile bob", "Two"]) await rpc.prompt(line);
  await rpc.call("new_session");
  await rpc.prompt("Three");
  await rpc.quit();
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"], ["bob"]]);
  expect([rpc.notices(), rpc.running.output.stderr, pi.runFolders()]).toEqual([[], "", []]);
});

it.each(["--no-profile", "--no-model-profile", "--no-prefill", "--all-tools", "--trust-profiles"])(
  "fails with the remedy when Pi takes the question for the value of %s",
  async (flag) => {
    const pi = await installPi(PERSONAS);
    const { status, stderr } = await pi.run(["-p", flag, "question"]);
    expect([status, pi.sent()]).toEqual([1, []]);
    expect(stderr).toContain(`write ${flag}=true`);
    await pi.run(["-p", `${flag}=true`, "question"]);
    expect(pi.sent()).toMatchObject([{ turns: ["user: question"] }]);
  },
);

it("does not take --trust-profiles=false for trust, as Pi would", async () => {
  const pi = await installPi(UNAPPROVED);
  expect((await pi.run(["--trust-profiles=false", "-p", "Hello"])).status).toBe(1);
  expect(pi.sent()).toEqual([]);
});

it("lists its flags in Pi's help, and leaves no file behind where no session starts", async () => {
  const pi = await installPi(PERSONAS);
  expect((await pi.run(["--help"], { PO_PROFILE: "ada" })).stdout).toMatch(/--model-profile.*--all-tools/s);
  expect(pi.runFolders()).toEqual([]);
});
