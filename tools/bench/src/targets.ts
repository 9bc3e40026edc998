import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { agentName, agentRepository, emptyProject } from "./agent-repositories.ts";
import { COMMAND, library, LIBRARY_URL, prefill } from "./built.ts";
import { command, floor, interleavedMedians, node, printTable, runtimeIn, type Task } from "./measure.ts";
import { installPeers, type Peers } from "./peers.ts";
import { examples, personas, prose, SCRATCH, type Workspace } from "./workspaces.ts";

type Named = readonly [name: string, task: Task];
type Compare = (
  operation: string,
  target: number,
  unit: Named,
  ours: Task,
  ...peers: Named[]
) => Promise<void>;

interface DotpromptModule {
  readonly Dotprompt: new () => { compile(source: string): Promise<(data: object) => Promise<unknown>> };
}

const PROMPT = `---\nmodel: some-model\nconfig:\n  temperature: 0.5\n---\n{{role "system"}}\n${prose("a peer", 6144)}`;
// A call that takes microseconds is timed in batches. Its row is for a thousand calls, so its ms read as µs.
const BATCH = 1000;

/** The operations that have a target, each as a ratio to its unit, with the peers in the same rounds. */
export async function benchTargets(): Promise<void> {
  const peers = installPeers();
  const row = printTable("Targets", [
    "Operation",
    "ms",
    "Unit",
    "Unit ms",
    "Ratio",
    "Target",
    "Met",
    "Peers' ratios",
  ]);
  const compare: Compare = async (operation, target, [unit, baseline], ours, ...others) => {
    const [unitMs = 0, ms = 0, ...theirs] = await interleavedMedians([
      baseline,
      ours,
      ...others.map(([, task]) => task),
    ]);
    const ratios = others.map(([name], index) => `${name} ${((theirs[index] ?? 0) / unitMs).toPrecision(3)}`);
    row(
      operation,
      ms,
      unit,
      unitMs,
      ms / unitMs,
      target,
      ms / unitMs <= target ? "yes" : "no",
      ratios.join(", "),
    );
  };
  await inProcess(compare);
  await warmServer(compare, peers);
  await startUp(compare, peers);
  await installing(compare, peers);
}

async function inProcess(compare: Compare): Promise<void> {
  const [discovered, explicit] = [personas(1000), personas(1000, "explicit")];
  const resolveIn =
    (at: Workspace): Task =>
    () =>
      runtimeIn(at).resolve({ profile: at.name });
  await compare("`list()`, 1,000 discovered personas", 2, ["floor", floor(discovered)], () =>
    runtimeIn(discovered).list(),
  );
  await compare("`resolve()`, one of those", 0.04, ["floor", floor(discovered)], resolveIn(discovered));
  await compare(
    "`resolve()`, one of 1,000 explicit entries",
    3,
    ["floor", floor(explicit)],
    resolveIn(explicit),
  );

  const stored = examples(100);
  const libraryRoot = dirname(stored.folders[0] ?? "");
  const choice = { kind: "profile", profileId: stored.name } as const;
  await compare("`loadProfileCatalog`, 100 examples", 3.5, ["floor", floor(stored, 2)], async () => {
    const catalog = await prefill.loadProfileCatalog(libraryRoot);
    if (catalog.status !== "loaded" || catalog.profiles.length !== 100)
      throw new Error("the examples did not load");
  });
  await compare("`resolveProfile`, one of those", 0.25, ["floor", floor(stored, 2)], async () => {
    const { status } = await prefill.resolveProfile({ libraryRoot, environment: {}, choice, model: null });
    if (status !== "selected") throw new Error("the example did not resolve");
  });
}

async function warmServer(compare: Compare, peers: Peers): Promise<void> {
  const { Dotprompt } = (await import(pathToFileURL(peers.dotprompt).href)) as DotpromptModule;
  const render = await new Dotprompt().compile(PROMPT);
  const batchOf =
    (call: () => Promise<unknown>): Task =>
    async () => {
      for (let done = 0; done < BATCH; done += 1) await call();
    };
  for (const count of [100, 10_000]) {
    const snapshot = await library
      .createProfileRuntime({ home: null, personas: { dir: join(personas(count).cwd, "agents") } })
      .snapshot();
    let turn = 0;
    await compare(
      `1,000 × \`snapshot.resolve\`, among ${count.toLocaleString("en")}`,
      0.5,
      ["Dotprompt", batchOf(() => render({ input: {} }))],
      // Each call asks for another persona, by a string that is new, as one from a request would be.
      batchOf(() => snapshot.resolve({ profile: `persona-${(turn += 7919) % count}` })),
    );
  }
}

async function startUp(compare: Compare, peers: Peers): Promise<void> {
  const script = (name: string, text: string): string => {
    writeFileSync(join(SCRATCH, name), text);
    return join(SCRATCH, name);
  };
  const ours = script(
    "host.mjs",
    `import { createProfileRuntime } from "${LIBRARY_URL}";\nawait createProfileRuntime().resolve({ profile: process.argv[2] });\n`,
  );
  const theirs = script(
    "peer.mjs",
    `import { readFileSync } from "node:fs";\nimport { Dotprompt } from "${pathToFileURL(peers.dotprompt).href}";\nawait new Dotprompt().render(readFileSync(process.argv[2], "utf8"), { input: {} });\n`,
  );
  const [prompt, root, fetched] = [script("peer.prompt", PROMPT), personas(1000), emptyProject()];
  command(fetched, "add", agentRepository(1000, 6144).url, "--as", "big");

  const bare: Named = ["`node -e 0`", () => node(root, "-e", "0")];
  await compare(
    "New process: import and resolve one of 1,000",
    1.8,
    bare,
    () => node(root, ours, root.name),
    ["Dotprompt", () => node(root, theirs, prompt)],
  );
  await compare("`prompt`, from a root of 1,000", 2.1, bare, () => command(root, "prompt", root.name));
  await compare("`prompt`, from a fetched collection of 1,000", 2.1, bare, () =>
    command(fetched, "prompt", `big/${agentName(500)}`),
  );
  await compare("`list WORDS`, in a root of 1,000", 6, bare, () => command(root, "list", "persona", "50"));
  await compare("`list WORDS`, in a fetched collection of 1,000", 6, bare, () =>
    command(fetched, "list", "secruity", "review"),
  );
}

/** The peers need a newer Node and must not reach the network, so every task of these rows runs so. */
async function installing(compare: Compare, peers: Peers): Promise<void> {
  const offline = ({ cwd, home }: Workspace, ...args: string[]): void => {
    const env = {
      HOME: home,
      PATH: `${dirname(peers.node)}:${process.env["PATH"]}`,
      DISABLE_TELEMETRY: "1",
      DO_NOT_TRACK: "1",
    };
    const { status, stdout, stderr } = spawnSync(
      "unshare",
      ["--net", "--map-root-user", peers.node, ...args],
      { cwd, env, encoding: "utf8" },
    );
    if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stdout}${stderr}`);
  };
  const [agents, skills] = [agentRepository(150, 12_000), agentRepository(150, 12_000, "skills")];
  const add = (at: Workspace): void => offline(at, COMMAND, "add", agents.url, "--as", "team");
  const addSkills = (at: Workspace): void =>
    offline(
      at,
      peers.skills,
      "add",
      skills.url,
      "--skill",
      "*",
      "-a",
      "claude-code",
      "opencode",
      "codex",
      "-y",
    );
  const addRules = (at: Workspace): void => {
    const config = {
      targets: ["claudecode"],
      features: ["skills"],
      sources: [{ source: skills.url, transport: "git" }],
    };
    writeFileSync(join(at.cwd, "rulesync.jsonc"), JSON.stringify(config));
    offline(at, peers.rulesync, "install");
  };
  const [mine, bySkills, byRules] = [emptyProject(), emptyProject(), emptyProject()];
  const bare: Named = ["`node -e 0`", () => offline(mine, "-e", "0")];
  await compare(
    "`add`, 150 agents of 12 KB",
    8,
    bare,
    () => add(emptyProject()),
    ["rulesync", () => addRules(emptyProject())],
    ["skills", () => addSkills(emptyProject())],
  );

  add(mine);
  addSkills(bySkills);
  addRules(byRules);
  await compare(
    "`update` with nothing new",
    4,
    bare,
    () => offline(mine, COMMAND, "update"),
    ["rulesync", () => offline(byRules, peers.rulesync, "install", "--update")],
    ["skills", () => offline(bySkills, peers.skills, "update", "-p", "-y")],
  );
}
