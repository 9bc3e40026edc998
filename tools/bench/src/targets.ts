import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LIBRARY_URL, prefill } from "./built.ts";
import { command, floor, interleavedMedians, node, printTable, runtimeIn, type Task } from "./measure.ts";
import { examples, personas, SCRATCH } from "./workspaces.ts";

/** The operations that have a target, each as a ratio to its unit. */
export async function benchTargets(): Promise<void> {
  const row = printTable("Targets", ["Operation", "ms", "Unit", "Unit ms", "Ratio", "Target", "Met"]);
  const compare = async (
    operation: string,
    target: number,
    [unit, baseline]: [string, Task],
    task: Task,
  ): Promise<void> => {
    const [unitMs = 0, ms = 0] = await interleavedMedians([baseline, task]);
    row(operation, ms, unit, unitMs, ms / unitMs, target, ms / unitMs <= target ? "yes" : "no");
  };

  const discovered = personas(1000);
  const explicit = personas(1000, "explicit");
  await compare("`list()`, 1,000 discovered personas", 2.5, ["floor", floor(discovered)], () =>
    runtimeIn(discovered).list(),
  );
  await compare("`resolve()`, one of those", 0.06, ["floor", floor(discovered)], () =>
    runtimeIn(discovered).resolve({ profile: discovered.name }),
  );
  await compare("`resolve()`, one of 1,000 explicit entries", 3.8, ["floor", floor(explicit)], () =>
    runtimeIn(explicit).resolve({ profile: explicit.name }),
  );

  const library = examples(100);
  const libraryRoot = dirname(library.folders[0] ?? "");
  const choice = { kind: "profile", profileId: library.name } as const;
  await compare("`loadProfileCatalog`, 100 examples", 3.5, ["floor", floor(library, 2)], async () => {
    const catalog = await prefill.loadProfileCatalog(libraryRoot);
    if (catalog.status !== "loaded" || catalog.profiles.length !== 100)
      throw new Error("the examples did not load");
  });
  await compare("`resolveProfile`, one of those", 0.25, ["floor", floor(library, 2)], async () => {
    const { status } = await prefill.resolveProfile({ libraryRoot, environment: {}, choice, model: null });
    if (status !== "selected") throw new Error("the example did not resolve");
  });

  const host = join(SCRATCH, "host.mjs");
  writeFileSync(
    host,
    `import { createProfileRuntime } from "${LIBRARY_URL}";\nawait createProfileRuntime().resolve({ profile: process.argv[2] });\n`,
  );
  for (const count of [100, 1000]) {
    const workspace = personas(count);
    const bareNode: [string, Task] = ["`node -e 0`", () => node(workspace, "-e", "0")];
    await compare(`New process: import and resolve one of ${count.toLocaleString("en")}`, 2.4, bareNode, () =>
      node(workspace, host, workspace.name),
    );
    await compare(
      `New process: \`po-profiles prompt\`, one of ${count.toLocaleString("en")}`,
      2.8,
      bareNode,
      () => command(workspace, "prompt", workspace.name),
    );
  }
}
