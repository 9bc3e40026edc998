import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { ROOT, TARBALL } from "../installed.ts";
import { OLLAMA_PORT, startOllama, TINY_REPLY } from "../ollama.fixture.ts";
import { installPi } from "./pi.fixture.ts";

const BLOCKS = [...readFileSync(join(ROOT, "docs/pi.md"), "utf8").matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(
  ([, info = "", text = ""]) => ({ info, text, file: / file=~(\S+)/.exec(info)?.[1] }),
);
const FILES = Object.fromEntries(BLOCKS.flatMap(({ file, text }) => (file ? [[`home${file}`, text]] : [])));
const [INSTALL = [], ...COMMANDS] = BLOCKS.filter(({ info }) => info === "sh").map(({ text }) =>
  [...text.matchAll(/"(.*?)"|\S+/g)].slice(1).map(([word, quoted]) => quoted ?? word),
);

it("has no snippet that is neither a file nor a command", () => {
  expect(BLOCKS.filter(({ info, file }) => info !== "sh" && !file)).toEqual([]);
});

it("works command by command", async () => {
  const ollama = await startOllama({ port: OLLAMA_PORT });
  const pi = await installPi(FILES, { source: INSTALL[1]?.replace("/path/to/po-profiles.tgz", TARBALL) });
  const printed = [];
  for (const args of COMMANDS) {
    const { stdout, stderr } = await pi.run(args);
    printed.push((stdout + stderr).trim());
  }
  expect(printed).toEqual(["Reply 1.", "Reply 2.", TINY_REPLY]);
  expect(pi.sent()).toMatchObject([
    { system: expect.stringMatching(/you change nothing\.$/), tools: "find grep ls read" },
    { turns: ["user: What is a monad?"] },
  ]);
  expect(ollama.requests.at(-1)?.body).toContain("You review code.");
});

it("shows an extension that attaches a secret provider and switches by voice", async () => {
  const pi = await installPi({
    ...FILES,
    "home/.po/profiles.yaml": `profiles: { entries: { reviewer: { persona: agents/reviewer, integration:
      { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} } } } }`,
  });
  const rpc = pi.rpc();
  await rpc.prompt("/speak-as reviewer");
  await vi.waitUntil(() => rpc.status() === "reviewer (Code reviewer)", 30_000);
  await rpc.prompt("Hello");
  expect(pi.lastSent()?.system).toContain("You review code.");
});
