import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOST_NODE, PACKAGE } from "../installed.ts";
import { PI } from "./pi-command.ts";

export interface Setup {
  readonly title: string;
  readonly files: Readonly<Record<string, string>>;
  readonly hasPackage: boolean;
  /** What the request must hold, as proof that the work was done. */
  readonly sends: readonly string[];
}

export interface Place {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** The first is the baseline. */
export function setups(endpoint: string): Setup[] {
  const provider = {
    api: "openai-completions",
    baseUrl: endpoint,
    apiKey: "none",
    models: [{ id: "a" }, { id: "b" }],
  };
  const pi = {
    ".pi/agent/models.json": JSON.stringify({ providers: { mock: provider } }),
    "project/.git/HEAD": "",
  };
  const empty = {
    ".pi/agent/extensions/package.json": '{ "type": "module" }',
    ".pi/agent/extensions/empty.js": "export default () => {};",
  };
  const text = "You answer with care.\n".repeat(200);
  const personas = {
    ".po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: p0 }",
    ...Object.fromEntries(
      Array.from({ length: 20 }, (_, index) => [
        `.po/agents/p${index}/profile.md`,
        `---\nname: P${index}\n---\n${text}`,
      ]),
    ),
  };
  const model = {
    ".po/agents/p0/profile.md": `---\nname: P0\nmodelProfile: mine\n---\n${text}`,
    ".po/models/mine.yaml": `{ id: mine, backend: openai, model: b, endpoint: "${endpoint}", temperature: 0.2 }`,
  };
  const example = {
    ".po/prefills/config.json": '{ "schemaVersion": 2, "defaultProfileId": "brief" }',
    ".po/prefills/brief/profile.json":
      '{ "schemaVersion": 1, "id": "brief", "name": "B", "description": "B" }',
    ".po/prefills/brief/user.md": "A question.",
    ".po/prefills/brief/assistant.md": "A brief answer.",
  };
  return [
    { title: "Pi alone", files: pi, hasPackage: false, sends: [] },
    { title: "an empty extension", files: { ...pi, ...empty }, hasPackage: false, sends: [] },
    { title: "no profiles", files: pi, hasPackage: true, sends: [] },
    { title: "one of 20 personas", files: { ...pi, ...personas }, hasPackage: true, sends: ["with care"] },
    {
      title: "and a model profile",
      files: { ...pi, ...personas, ...model },
      hasPackage: true,
      sends: ["with care", '"model":"b"'],
    },
    {
      title: "and an example",
      files: { ...pi, ...personas, ...model, ...example },
      hasPackage: true,
      sends: ["with care", '"model":"b"', "A brief answer."],
    },
  ];
}

export function install(home: string, { files, hasPackage }: Setup): Place {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const env = {
    PATH: process.env["PATH"],
    TERM: "xterm-256color",
    HOME: home,
    TMPDIR: home,
    PI_OFFLINE: "1",
  };
  const place = { cwd: join(home, "project"), env };
  if (hasPackage) execFileSync(HOST_NODE, [...PI.slice(1), "install", PACKAGE], place);
  return place;
}
