import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { TARBALL } from "../installed.ts";
import { installPi, PERSONAS } from "./pi.fixture.ts";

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

it("sends a launched persona once, and drops it at a switch, but not the user's own addition", async () => {
  const text = "You are PERSONA-bob";
  const pi = await installPi({ ...PERSONAS, "launched.md": text });
  const file = pi.tree.path("launched.md");
  const rpc = pi.rpc(["--append-system-prompt", file, "--append-system-prompt", "Be kind."], {
    PO_PROFILE: "bob",
    PO_PERSONA_FILE: file,
    PO_PERSONA_APPLIED: createHash("sha256").update(text).digest("hex"),
  });
  for (const line of ["One", "/profile ada", "Two", "/profile --none", "Three", "/profile bob", "Four"])
    await rpc.prompt(line);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["bob"], ["ada"], [], ["bob"]]);
  for (const { system } of pi.sent()) expect(system).toContain("Be kind.");
});
