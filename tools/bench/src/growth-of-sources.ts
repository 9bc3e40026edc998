import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ApplicationPersonas, PersonaDefinition } from "@po-profiles/profile-runtime";
import { agentRepository, emptyProject } from "./agent-repositories.ts";
import { library } from "./built.ts";
import { command, interleavedMedians, printTable, runtimeIn, type Task } from "./measure.ts";
import { personas, prose, type Workspace } from "./workspaces.ts";

interface Operation {
  readonly name: string;
  readonly sizes: readonly [usual: number, larger: number];
  /** Sets up an input of this size, and gives the task to time on it. */
  readonly prepare: (count: number) => Task | Promise<Task>;
}

const USUAL = [100, 1000] as const;
const LARGE = [1000, 10_000] as const;
const AGENTS = [150, 1500] as const;

const definitionsOf = (count: number): PersonaDefinition[] =>
  Array.from({ length: count }, (_, index) => ({
    name: `persona-${index}`,
    text: prose(`persona-${index}`, 6144),
  }));

const SOURCES: Readonly<Record<string, (count: number) => ApplicationPersonas>> = {
  "`{ dir }`": (count) => ({ dir: join(personas(count).cwd, "agents") }),
  "`{ files }`": (count) => {
    const paths = personas(count).folders.flatMap((folder) =>
      readdirSync(folder).map((name) => join(folder, name)),
    );
    return {
      files: Object.fromEntries(paths.map((path) => [path, readFileSync(path)])),
      root: join(personas(count).cwd, "agents"),
    };
  },
  "`{ definitions }`": (count) => ({ definitions: definitionsOf(count) }),
  "`{ names, load }`": (count) => {
    const rows = new Map(definitionsOf(count).map((row) => [row.name, row]));
    return { names: () => rows.keys(), load: (name) => rows.get(name) };
  },
};

function withCollection(count: number): { at: Workspace; revise: () => void } {
  const [at, { url, revise }] = [emptyProject(), agentRepository(count, 12_000)];
  command(at, "add", url, "--as", "team");
  return { at, revise };
}

const OPERATIONS: readonly Operation[] = [
  ...Object.entries(SOURCES).flatMap(([kind, source]) =>
    (["resolve", "list"] as const).map((method): Operation => ({
      name: `\`${method}\` from ${kind}`,
      sizes: USUAL,
      prepare(count) {
        const runtime = library.createProfileRuntime({ home: null, personas: source(count) });
        return () => (method === "list" ? runtime.list() : runtime.resolve({ profile: "persona-50" }));
      },
    })),
  ),
  { name: "Take a snapshot", sizes: LARGE, prepare: (count) => () => runtimeIn(personas(count)).snapshot() },
  {
    name: "Reload a snapshot",
    sizes: LARGE,
    prepare: async (count) => {
      const snapshot = await runtimeIn(personas(count)).snapshot();
      return () => snapshot.refresh();
    },
  },
  {
    name: "`find`, from the disk",
    sizes: LARGE,
    prepare: (count) => () => runtimeIn(personas(count)).find("presona 50"),
  },
  {
    name: "`find` in memory, as a picker does for 15 keys",
    sizes: AGENTS,
    async prepare(count) {
      const snapshot = await runtimeIn(withCollection(count).at).snapshot();
      const typed = "secruity review";
      return async () => {
        for (let length = 1; length <= typed.length; length += 1) await snapshot.find(typed.slice(0, length));
      };
    },
  },
  {
    name: "Command: complete a collection's name",
    sizes: AGENTS,
    prepare(count) {
      const { at } = withCollection(count);
      return () => command(at, "__complete", "--", "show", "review");
    },
  },
  {
    name: "Command: `install`",
    sizes: AGENTS,
    prepare(count) {
      const { cwd } = withCollection(count).at;
      return () => command({ ...emptyProject(), cwd }, "install", "--yes");
    },
  },
  {
    name: "Command: `update`, with a tenth changed (and git's commit of them)",
    sizes: AGENTS,
    prepare(count) {
      const { at, revise } = withCollection(count);
      return () => {
        revise();
        command(at, "update", "--yes");
      };
    },
  },
  {
    name: "Command: `import`",
    sizes: [500, 5000],
    prepare(count) {
      const { folder } = agentRepository(count, 2048);
      return () => command(emptyProject(), "import", folder);
    },
  },
];

/** What ten times the input costs for an application's sources, snapshots, search and collections. */
export async function benchGrowthOfSources(): Promise<void> {
  const row = printTable("Ten times the input: sources, snapshots and collections", [
    "Operation",
    "Sizes",
    "ms",
    "Larger",
    "Growth",
  ]);
  for (const { name, sizes, prepare } of OPERATIONS) {
    const [small = 0, large = 0] = await interleavedMedians([
      await prepare(sizes[0]),
      await prepare(sizes[1]),
    ]);
    row(name, sizes.map((size) => size.toLocaleString("en")).join(" and "), small, large, large / small);
  }
}
