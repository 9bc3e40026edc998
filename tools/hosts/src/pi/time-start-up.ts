// Times Pi from its spawn to its first RPC answer, with and without the extension, in alternation.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { HOST_NODE, PACKAGE } from "../installed.ts";
import { PI } from "./pi-command.ts";

interface Setup {
  readonly title: string;
  readonly files: Readonly<Record<string, string>>;
  readonly hasPackage: boolean;
  /** What Pi must show, as proof that the work was done. */
  readonly shows?: string;
}

const MOST_ADDED = 0.1;
const WARM_UP_ROUNDS = 3;
const ROUNDS = Number(process.argv[2] ?? 60);
const ENDPOINT = "http://127.0.0.1:9/v1";

const MODELS = JSON.stringify({
  providers: {
    mock: {
      api: "openai-completions",
      baseUrl: ENDPOINT,
      apiKey: "none",
      models: [{ id: "a" }, { id: "b" }],
    },
  },
});
const PERSONAS = {
  ".po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: p0 }",
  ...Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [
      `.po/agents/p${index}/profile.md`,
      `---\nname: Persona ${index}\n---\n${"You answer with care.\n".repeat(200)}`,
    ]),
  ),
};
const WITH_MODEL = {
  ...PERSONAS,
  ".po/agents/p0/profile.md": "---\nname: Persona 0\nmodelProfile: mine\n---\nYou answer with care.",
  ".po/models/mine.yaml": `{ id: mine, backend: openai, model: b, endpoint: "${ENDPOINT}", temperature: 0.2 }`,
};
const SETUPS: readonly Setup[] = [
  { title: "Pi alone", files: {}, hasPackage: false },
  {
    title: "an empty extension",
    files: {
      ".pi/agent/extensions/package.json": '{ "type": "module" }',
      ".pi/agent/extensions/empty.js": "export default () => {};",
    },
    hasPackage: false,
  },
  { title: "po-profiles, no profiles", files: {}, hasPackage: true, shows: "po-profiles/persona" },
  { title: "po-profiles, one of 20 personas", files: PERSONAS, hasPackage: true, shows: "Persona 0" },
  { title: "the same with a model profile", files: WITH_MODEL, hasPackage: true, shows: '"model":{"id":"b"' },
];

function placeOf(home: string): { cwd: string; env: NodeJS.ProcessEnv } {
  return { cwd: join(home, "project"), env: { HOME: home, TMPDIR: home, PI_OFFLINE: "1" } };
}

function prepare(home: string, { files, hasPackage }: Setup): void {
  const all = { ...files, ".pi/agent/models.json": MODELS, "project/.git/HEAD": "" };
  for (const [name, text] of Object.entries(all)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  if (hasPackage) execFileSync(HOST_NODE, [...PI.slice(1), "install", PACKAGE], placeOf(home));
}

async function timeStart(home: string, { title, shows = "" }: Setup): Promise<number> {
  const start = performance.now();
  const pi = spawn(HOST_NODE, [...PI.slice(1), "--offline", "--mode", "rpc"], placeOf(home));
  const closed = once(pi, "close");
  pi.stdin.end('{"type":"get_state"}\n');
  let output = "";
  let elapsed: number | undefined;
  for await (const line of createInterface(pi.stdout)) {
    if (line.includes('"command":"get_state"')) elapsed = performance.now() - start;
    output += line;
  }
  await closed;
  if (elapsed === undefined || !output.includes(shows))
    throw new Error(`${title}: Pi did not start as expected`);
  return elapsed;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

const root = mkdtempSync(join(tmpdir(), "po-bench-pi-"));
const runs = SETUPS.map((setup, index) => ({
  setup,
  home: join(root, String(index)),
  times: [] as number[],
}));
try {
  for (const { home, setup } of runs) prepare(home, setup);
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round += 1) {
    for (const { home, setup, times } of round % 2 === 0 ? runs : runs.toReversed()) {
      const elapsed = await timeStart(home, setup);
      if (round >= 0) times.push(elapsed);
    }
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}

const node = execFileSync(HOST_NODE, ["--version"], { encoding: "utf8" }).trim();
console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${node}, medians of ${ROUNDS} rounds`,
);
for (const { setup, times } of runs) {
  // Each start is compared with Pi's own in the same round, so that a slow spell cancels out.
  const added = median(times.map((time, round) => time / (runs[0]?.times[round] ?? NaN))) - 1;
  console.log(
    `${setup.title.padEnd(34)}${median(times).toFixed(0).padStart(5)} ms  ${(added * 100).toFixed(1).padStart(5)}% added`,
  );
  if (setup.hasPackage && !(added <= MOST_ADDED)) process.exitCode = 1;
}
