import { openaiReply, writeEvents } from "@po-profiles/testing";
import { expect, it, vi } from "vitest";
import { extension, installPi, PERSONAS } from "./pi.fixture.ts";

const VAULT = {
  ...PERSONAS,
  "home/.po/profiles.yaml": `profiles:
    roots: [agents]
    entries:
      clerk:
        persona: agents/bob
        integration:
          { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets:
            { PASSWORD: { credentialId: login, field: password, allowedOrigins: [https://login.example.com] } } }`,
  ...extension(
    "vault",
    `let session, detach;
    pi.events.on("po/profile-runtime", (opened) => {
      session = opened;
      detach = session.attachProvider("vault", async (binding, { profileName }) => {
        if (process.env.VAULT_DOWN) throw new Error("sealed");
        console.error("started for " + profileName);
        return { resolveSecret: ({ credentialId }) => "secret of " + credentialId, dispose: () => console.error("disposed") };
      });
    });
    const origin = "https://login.example.com";
    pi.registerCommand("fill", { handler: async () => console.error(await session.resolveSecret("PASSWORD", { origin })) });
    pi.registerCommand("detach", { handler: () => detach() });
    pi.registerCommand("nudge", { handler: async (_, ctx) => {
      pi.sendMessage({ customType: "nudge", content: "Go on", display: true }, { triggerTurn: true });
      await ctx.waitForIdle();
    } });`,
  ),
};

const VOICE = {
  ...PERSONAS,
  ...extension(
    "voice",
    `let session;
    pi.events.on("po/profile-runtime", (opened) => (session = opened));
    pi.registerCommand("speak", { handler: async (name) => {
      const token = await session.voice.queueSwitch(name);
      pi.sendUserMessage("/profile --voice-switch-token=" + token, { expandPromptTemplates: true });
    } });
    pi.registerCommand("become", { handler: (name) => session.switchTo(name) });`,
  ),
};

it("lets another extension attach a provider, which is disposed when Pi ends", async () => {
  const pi = await installPi(VAULT);
  expect(await pi.run(["--profile", "clerk", "-p", "/fill", "Hello"])).toMatchObject({
    status: 0,
    stderr: "started for clerk\nsecret of login\ndisposed\n",
  });
  expect(pi.sent()).toMatchObject([{ personas: ["bob"] }]);
});

it("hands the session over again after a switch, and disposes each provider before the next starts", async () => {
  const pi = await installPi(VAULT);
  const { status, stderr } = await pi.run(["-p", "/profile clerk", "/fill", "/profile ada", "Hello"]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^(started for clerk\ndisposed\n)?started for clerk\nsecret of login\ndisposed\n$/);
});

it("fails the launch when the provider does not start", async () => {
  const pi = await installPi(VAULT);
  const { status, stderr } = await pi.run(["--profile", "clerk", "-p", "Hello"], { VAULT_DOWN: "1" });
  expect(status).toBe(1);
  expect(stderr).toContain("secret-provider-failed");
  expect(pi.sent()).toEqual([]);
});

it("admits no turn once the provider has gone, whether the user or an extension starts it", async () => {
  const pi = await installPi(VAULT);
  const rpc = pi.rpc(["--profile", "clerk"]);
  for (const line of ["/nudge", "/detach", "Refused", "/nudge"]) await rpc.prompt(line);
  expect(rpc.notices()).toEqual(Array(2).fill(expect.stringContaining("secret-provider-missing")));
  await rpc.quit();
  expect(pi.sent()).toMatchObject([{ personas: ["bob"], turns: ["user: Go on"] }]);
  expect((await pi.run(["--profile", "clerk", "-p", "/detach", "Refused"])).status).toBe(1);
  expect(pi.sent()).toHaveLength(1);
});

it("switches by a voice token once the reply has ended, and refuses a name in the token's place", async () => {
  let finish = () => {};
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const pi = await installPi(VOICE, {
    respond: async (response) => (await finished, writeEvents(response, openaiReply(["Done."])).end()),
  });
  const rpc = pi.rpc(["--profile", "ada"]);
  const first = rpc.prompt("One");
  await vi.waitUntil(() => pi.sent().length > 0, 30_000);
  await rpc.prompt("/speak bob");
  await vi.waitUntil(() => rpc.notices().length > 0, 30_000);
  expect(rpc.status()).toBe("Ada Lovelace");
  finish();
  await first;
  await vi.waitUntil(() => rpc.status() === "bob", 30_000);

  await rpc.prompt("/profile --voice-switch-token=ada");
  expect(rpc.notices().at(-1)).toContain("voice-token-invalid");
  await rpc.prompt("Two");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"]]);
});

it("undoes a spoken switch to a persona whose model Pi cannot run", async () => {
  const pi = await installPi({
    ...VOICE,
    "home/.po/agents/bob/profile.md": "---\nname: Bob\nmodelProfile: local\n---\n",
  });
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.prompt("/speak bob");
  await vi.waitUntil(() => rpc.notices().join().includes("host-unsupported"), 30_000);
  await rpc.prompt("Hello");
  expect(pi.sent()).toMatchObject([{ personas: ["ada"] }]);
});

it("follows a switch that another extension makes on the session", async () => {
  const pi = await installPi(VOICE);
  await pi.run(["--profile", "ada", "-p", "/become bob", "One"]);
  await pi.run(["--continue", "-p", "Two"]);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["bob"], ["bob"]]);
});
