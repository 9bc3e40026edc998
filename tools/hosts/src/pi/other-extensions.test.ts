import { openaiReply, writeEvents } from "@po-profiles/testing";
import { expect, it, vi } from "vitest";
import { calling, extension, installPi, laterExtension, PERSONAS, UNAPPROVED } from "./pi.fixture.ts";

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

it("starts the provider once for a switch, and disposes it before the next starts", async () => {
  const pi = await installPi(VAULT);
  expect(
    await pi.run(["-p", "/profile clerk", "/fill", "/profile clerk", "/profile ada", "Hello"]),
  ).toMatchObject({
    status: 0,
    stderr: "started for clerk\nsecret of login\ndisposed\nstarted for clerk\ndisposed\n",
  });
});

it("starts the provider once for a spoken switch", async () => {
  const pi = await installPi({ ...VOICE, ...VAULT });
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.prompt("/speak clerk");
  await vi.waitUntil(() => rpc.status() === "clerk", 30_000);
  await rpc.prompt("Hello");
  await rpc.quit();
  expect(rpc.running.output.stderr).toBe("started for clerk\ndisposed\n");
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
  expect(rpc.status()).toBe("ada (Ada Lovelace)");
  finish();
  await first;
  await vi.waitUntil(() => rpc.status() === "bob", 30_000);

  await rpc.prompt("/profile --voice-switch-token=ada");
  expect(rpc.notices().at(-1)).toContain("voice-token-invalid");
  await rpc.prompt("Two");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"]]);
});

it("refuses a spoken switch to a persona whose model Pi cannot run", async () => {
  const pi = await installPi({
    ...VOICE,
    "home/.po/agents/bob/profile.md": "---\nname: Bob\nmodelProfile: openai-fast\n---\n",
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

const onPrompt = (body: string) => `pi.on("before_agent_start", (event) => { ${body} });`;
const SECTION = onPrompt('event.systemPromptOptions.sections.notes = "Their words";');
const APPENDED = onPrompt('return { systemPrompt: event.systemPrompt + "\\nTheir words" };');

it.each([
  ["a later extension's section", laterExtension(SECTION)],
  ["what a later extension appends", laterExtension(APPENDED)],
  ["what an earlier extension appends", { ...extension("early", APPENDED), ...laterExtension("") }],
  [
    "a prompt that an extension replaces",
    laterExtension(onPrompt('return { systemPrompt: "Their words" };')),
  ],
])("sends the persona once beside %s, in each turn of a tool loop", async (_what, files) => {
  const pi = await installPi({ ...PERSONAS, ...files }, { respond: calling("bash", { command: "true" }) });
  await pi.install("../later");
  await pi.run(["--profile", "ada", "-p", "One", "/profile bob", "Two"]);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["ada"], ["bob"], ["bob"]]);
  for (const { system } of pi.sent()) expect(system).toContain("Their words");
  expect(pi.storedSessions()).not.toContain("PERSONA-");
});

const ON_START = 'pi.on("session_start", () => console.error(`early starts with ${process.env.TONE}`));';
const TONES = {
  ...extension("early", ON_START),
  ...laterExtension("console.error(`later loads with ${process.env.TONE}`);"),
};

it("sets the environment at launch before later extensions load, and before any starts", async () => {
  const pi = await installPi({ ...PERSONAS, ...TONES });
  await pi.install("../later");
  const { stderr } = await pi.run(["--profile", "ada", "-p", "Hello"]);
  expect(stderr).toBe("later loads with dry\nearly starts with dry\n");
});

it("shows no extension an environment that awaits approval, or that is not the resumed persona's", async () => {
  const pi = await installPi({ ...PERSONAS, ...TONES, ...UNAPPROVED });
  await pi.install("../later");
  const unset = "later loads with undefined\nearly starts with undefined\n";
  expect((await pi.run(["-p", "Refused"])).stderr).toContain(unset);
  await pi.run(["--profile", "bob", "-p", "One"]);
  expect((await pi.run(["--continue", "-p", "Two"], { PO_PROFILE: "ada" })).stderr).toContain(unset);
});
