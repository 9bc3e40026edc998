import { command, interleavedMedians, printTable, runtimeIn } from "./measure.ts";
import { examples, models, personas, type Workspace } from "./workspaces.ts";

interface Operation {
  readonly name: string;
  readonly sizes: readonly [usual: number, larger: number];
  readonly make: (count: number) => Workspace;
  readonly call: (workspace: Workspace) => Promise<unknown>;
  readonly args: (name: string) => string[];
}

const USUAL = [100, 1000] as const;
const LARGE = [1000, 10_000] as const;
const resolve = (workspace: Workspace): Promise<unknown> =>
  runtimeIn(workspace).resolve({ profile: workspace.name });
const prompt = (name: string): string[] => ["prompt", name, "--trust"];

const OPERATIONS: readonly Operation[] = [
  { name: "list", sizes: USUAL, make: personas, call: (at) => runtimeIn(at).list(), args: () => ["list"] },
  { name: "list", sizes: LARGE, make: personas, call: (at) => runtimeIn(at).list(), args: () => ["list"] },
  { name: "check", sizes: USUAL, make: personas, call: (at) => runtimeIn(at).check(), args: () => ["check"] },
  {
    name: "explain",
    sizes: USUAL,
    make: personas,
    call: (at) => runtimeIn(at).explain({ profile: at.name }),
    args: (name) => ["explain", name],
  },
  {
    name: "resolve, explicit entries",
    sizes: LARGE,
    make: (count) => personas(count, "explicit"),
    call: resolve,
    args: prompt,
  },
  {
    name: "resolve, `*` root of ten a folder",
    sizes: USUAL,
    make: (count) => personas(count, "star"),
    call: resolve,
    args: prompt,
  },
  {
    name: "resolve, 8 levels of `extends`",
    sizes: USUAL,
    make: (count) => personas(count, "extends"),
    call: resolve,
    args: prompt,
  },
  {
    name: "list, `extends` chains",
    sizes: USUAL,
    make: (count) => personas(count, "extends"),
    call: (at) => runtimeIn(at).list(),
    args: () => ["list"],
  },
  {
    name: "model lookup",
    sizes: [10, 100],
    make: models,
    call: (at) => runtimeIn(at).inspectModel(at.name),
    args: (id) => ["models", "show", id],
  },
  {
    name: "model lookup",
    sizes: USUAL,
    make: models,
    call: (at) => runtimeIn(at).inspectModel(at.name),
    args: (id) => ["models", "show", id],
  },
  {
    name: "list examples",
    sizes: [10, 100],
    make: examples,
    call: (at) => runtimeIn(at).listExamples(),
    args: () => ["prefill", "list"],
  },
  {
    name: "open a session, switch, close",
    sizes: USUAL,
    make: personas,
    call: switchSession,
    args: (name) => ["exec", "--profile", name, "--", "/bin/true"],
  },
  {
    name: "complete a name",
    sizes: USUAL,
    make: personas,
    call: (at) => runtimeIn(at).listNames(),
    args: () => ["__complete", "--", "show", "persona-1"],
  },
  {
    name: "resolve; `launch` of an agent that ends at once",
    sizes: USUAL,
    make: personas,
    call: resolve,
    args: (name) => ["launch", "claude", name],
  },
  {
    name: "prepare",
    sizes: USUAL,
    make: personas,
    call: (at) =>
      runtimeIn(at).prepare({ profile: at.name, modelProfile: "anthropic-fast", prompt: { text: "Hello" } }),
    args: (name) => ["run", "Hello", "--dry-run", "--profile", name, "--model-profile", "anthropic-fast"],
  },
];

async function switchSession(workspace: Workspace): Promise<void> {
  const session = await runtimeIn(workspace).openSession({ profile: null });
  await session.switchTo(workspace.name);
  await session.close();
}

/** What ten times the input costs, through the library and through the command. */
export async function benchGrowth(): Promise<void> {
  const row = printTable("Ten times the input", [
    "Operation",
    "Sizes",
    "Library ms",
    "Larger",
    "Growth",
    "Command ms",
    "Larger",
    "Growth",
  ]);
  for (const { name, sizes, make, call, args } of OPERATIONS) {
    const workspaces = sizes.map((size) => make(size));
    const [small = 0, large = 0] = await interleavedMedians(workspaces.map((at) => () => call(at)));
    const [smallRun = 0, largeRun = 0] = await interleavedMedians(
      workspaces.map((at) => () => command(at, ...args(at.name))),
    );
    row(
      name,
      sizes.map((size) => size.toLocaleString("en")).join(" and "),
      small,
      large,
      large / small,
      smallRun,
      largeRun,
      largeRun / smallRun,
    );
  }
}
