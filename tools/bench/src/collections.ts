import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { command, floor, interleavedMedians, printTable, runtimeIn } from "./measure.ts";
import { SCRATCH } from "./workspaces.ts";

/** Real personas, which nothing was tuned to: each folder of the archive that `PO_PROFILES_CORPUS` names. */
export async function benchCollections(): Promise<void> {
  const archive = process.env["PO_PROFILES_CORPUS"];
  if (!archive)
    return console.log("\nSet PO_PROFILES_CORPUS to an archive of persona collections to time them too.");
  const unpacked = join(SCRATCH, "collections");
  mkdirSync(unpacked);
  execFileSync("tar", ["-xzf", archive, "-C", unpacked]);

  const row = printTable("Real collections", [
    "Collection",
    "Personas",
    "Floor ms",
    "`list()` ms",
    "`resolve()` ms",
    "`list` command ms",
    "`prompt` command ms",
  ]);
  for (const collection of readdirSync(unpacked)) {
    const empty = { cwd: join(unpacked, collection), home: join(SCRATCH, "no-home"), folders: [], name: "" };
    command(empty, "init");
    const { personas } = await runtimeIn(empty).list();
    const at = {
      ...empty,
      folders: personas.map(({ source }) => source.path),
      name: personas.at(-1)?.name ?? "",
    };
    const calls = await interleavedMedians([
      floor(at),
      () => runtimeIn(at).list(),
      () => runtimeIn(at).resolve({ profile: at.name }),
    ]);
    const runs = await interleavedMedians([() => command(at, "list"), () => command(at, "prompt", at.name)]);
    row(collection, personas.length, ...calls, ...runs);
  }
}
