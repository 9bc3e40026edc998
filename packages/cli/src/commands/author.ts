import { join } from "node:path";
import { createPersona, initScope } from "@po-profiles/profile-authoring";
import type { Diagnostic } from "@po-profiles/profile-runtime";
import type { Command } from "commander";
import { PERSONAL } from "../flags.ts";
import { count, printDiagnostics, say, shortPath } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";

interface ScopeFlags {
  readonly personal?: boolean;
}

interface NewFlags extends ScopeFlags {
  readonly from?: string;
  readonly extends?: string;
}

export function defineAuthoring(program: Command): void {
  program
    .command("init")
    .description("create .po/profiles.yaml, with roots for the personas that are here")
    .option(...PERSONAL)
    .action(init);
  program
    .command("new")
    .description("create a persona")
    .argument("<name>")
    .option(...PERSONAL)
    .option("--extends <persona>", "build on this persona, and follow its changes")
    .option("--from <persona>", "start from a copy of this persona")
    .action(create);
}

async function init({ personal }: ScopeFlags): Promise<void> {
  const { file, isNew, addedRoots, found, diagnostics } = await withProgress(
    "Looking for personas",
    initScope({ personal }),
  );
  const change = `${isNew ? "Created" : "Edited"} ${shortPath(file)}, declaring the ${addedRoots.length === 1 ? "root" : "roots"} ${addedRoots.join(", ")}.`;
  say(
    addedRoots.length > 0 ? change : `${shortPath(file)} is there already, and is unchanged.`,
    found > 0
      ? `That reaches ${count(found, "persona folder")}: see "po-profiles list".`
      : `Next: po-profiles new NAME${personal ? " --personal" : ""}`,
  );
  printDiagnostics(diagnostics);
}

async function create(name: string, flags: NewFlags): Promise<void> {
  const { path, editedCatalog, diagnostics } = await createPersona(name, flags);
  const file = shortPath(join(path, "profile.md"));
  const created =
    flags.from !== undefined
      ? `Created ${shortPath(path)}, a copy of ${flags.from}.`
      : flags.extends !== undefined
        ? `Created ${file}. What you write there follows the text of ${flags.extends}.`
        : `Created ${file}. Write the persona's text there.`;
  say(created, ...declaredIn(editedCatalog), `Next: po-profiles explain ${name}`);
  report(diagnostics);
}

function report(diagnostics: readonly Diagnostic[]): void {
  printDiagnostics(diagnostics);
  if (diagnostics.some(({ severity }) => severity === "error")) process.exitCode = 1;
}

function declaredIn(catalog: string | null): string[] {
  return catalog === null ? [] : [`Declared in ${shortPath(catalog)}.`];
}
