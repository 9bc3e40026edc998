import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  anthropicReply,
  FOLDER,
  loopbackServer,
  openaiReply,
  realTree,
  type Responder,
  runProcess,
  type TreeSpec,
  writeEvents,
} from "@po-profiles/testing";
import { expect } from "vitest";
import { HOST_NODE, INSTALLED, PACKAGE } from "../installed.ts";
import { openTerminal } from "../terminal.ts";
import { PI } from "./pi-command.ts";
import { rpcClient } from "./rpc.fixture.ts";
import { onTheWire } from "./wire.fixture.ts";

export const AGENT_FOLDER = "home/.pi/agent";
export const LIBRARY = "home/.po/prefills";

/** Two personal personas. Each text ends in a word that `onTheWire` looks for. */
export const PERSONAS: TreeSpec = {
  "home/.po/profiles.yaml": `profiles:
    roots: [agents]
    entries: { ada: { persona: agents/ada, env: { TONE: dry } } }`,
  "home/.po/agents/ada/profile.md": "---\nname: Ada Lovelace\n---\nYou are PERSONA-ada",
  "home/.po/agents/bob/SOUL.md": "You are PERSONA-bob",
};

/** A repository whose default persona sets a variable, which needs approval. */
export const UNAPPROVED: TreeSpec = {
  "repo/.po/profiles.yaml": `profiles:
    defaultProfile: house
    entries: { house: { persona: agents/house, env: { TONE: warm } } }`,
  "repo/agents/house/SOUL.md": "You are PERSONA-house",
};

const reply: Responder = (response, { url }, index) => {
  const chunks = [`Reply ${index + 1}.`];
  if (url.includes("/responses")) return response.writeHead(400).end("{}");
  return writeEvents(
    response,
    url.includes("/messages") ? anthropicReply(chunks) : openaiReply(chunks),
  ).end();
};

/** Answers a conversation's prompt with a call of this tool, and the tool's result as `reply` does. */
export function calling(name: string, input: object): Responder {
  const call = { index: 0, id: "c1", type: "function", function: { name, arguments: JSON.stringify(input) } };
  const events = [
    { choices: [{ index: 0, delta: { tool_calls: [call] } }] },
    ...openaiReply([], "tool_calls"),
  ];
  return (response, request, index) =>
    onTheWire(request).turns.at(-1)?.startsWith("tool:")
      ? reply(response, request, index)
      : writeEvents(response, events).end();
}

function piFiles(origin: string): TreeSpec {
  const provider = (api: string, path: string, ...models: object[]): object => ({
    api,
    baseUrl: origin + path,
    apiKey: "mock-key",
    models,
  });
  return {
    [`${AGENT_FOLDER}/models.json`]: JSON.stringify({
      providers: {
        chat: provider("openai-completions", "/chat/v1", { id: "plain" }, { id: "deep", reasoning: true }),
        claude: provider("anthropic-messages", "/claude", { id: "thinker", reasoning: true }),
        responses: provider("openai-responses", "/next/v1", { id: "newer" }),
      },
    }),
    [`${AGENT_FOLDER}/settings.json`]: JSON.stringify({
      defaultProvider: "chat",
      defaultModel: "plain",
      compaction: { keepRecentTokens: 1 },
      retry: { baseDelayMs: 1 },
    }),
  };
}

/** The real Pi in a home of its own, with the packed package installed, and its models on a mock server. */
export async function installPi(
  files: TreeSpec | ((origin: string) => TreeSpec),
  { source = PACKAGE, respond = reply } = {},
) {
  const server = await loopbackServer(respond);
  const tree = realTree({
    "repo/.git": FOLDER,
    tmp: FOLDER,
    ...piFiles(server.origin),
    ...(typeof files === "function" ? files(server.origin) : files),
  });
  const place = (env: NodeJS.ProcessEnv = {}, folder = "repo") => ({
    cwd: tree.path(folder),
    env: {
      PATH: `${dirname(HOST_NODE)}:${process.env["PATH"]}`,
      HOME: tree.path("home"),
      TMPDIR: tree.path("tmp"),
      PI_OFFLINE: "1",
      // Pi writes this as it exits, which may be after the tree has been removed.
      NODE_COMPILE_CACHE: join(INSTALLED, "compile-cache"),
      ...env,
    },
  });
  expect(await runProcess([...PI, "install", source], place())).toMatchObject({ status: 0 });

  const command = (args: readonly string[]) => [...PI, "--offline", ...args];
  const sent = () => server.requests.map(onTheWire);
  const sessionFiles = () =>
    readdirSync(tree.path(`${AGENT_FOLDER}/sessions`), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => tree.path(`${AGENT_FOLDER}/sessions/${name}`));
  return {
    tree,
    install: async (more: string) =>
      expect((await runProcess([...PI, "install", more], place())).status).toBe(0),
    sent,
    lastSent: () => sent().at(-1),
    storedSessions: () =>
      sessionFiles()
        .map((file) => readFileSync(file, "utf8"))
        .join(""),
    runFolders: () => readdirSync(tree.path("tmp")).filter((name) => name.startsWith("po-run-")),
    run: (args: readonly string[], env?: NodeJS.ProcessEnv) => runProcess(command(args), place(env)),
    rpc: (args: readonly string[] = [], env?: NodeJS.ProcessEnv, folder?: string) =>
      rpcClient(runProcess(command(["--mode", "rpc", ...args]), { ...place(env, folder), input: null })),
    tui: (args: readonly string[] = [], env?: NodeJS.ProcessEnv) => openTerminal(command(args), place(env)),
  };
}

/** Another extension, which Pi loads beside ours. */
export function extension(name: string, body: string): TreeSpec {
  return { [`${AGENT_FOLDER}/extensions/${name}.js`]: `export default function (pi) {\n${body}\n}` };
}

/** Another extension as a package, which Pi loads after ours once `pi install ../later` has added it. */
export function laterExtension(body: string): TreeSpec {
  return {
    "later/package.json": '{ "type": "module", "pi": { "extensions": ["./index.js"] } }',
    "later/index.js": `export default function (pi) {\n${body}\n}`,
  };
}

/** The persona `ada` on a model profile with these fields, in which `ORIGIN` stands for the mock server. */
export function adaOn(fields: string, more: (origin: string) => TreeSpec = () => ({})) {
  return installPi((origin) => ({
    ...PERSONAS,
    "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: mine\n---\nYou are PERSONA-ada",
    "home/.po/models/mine.yaml": `{ id: mine, ${fields.replace("ORIGIN", origin)} }`,
    ...more(origin),
  }));
}
