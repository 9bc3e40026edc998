import { join } from "node:path";
import { createPersona, initScope } from "@po-profiles/profile-authoring";
import { type Diagnostic, escapeLine } from "@po-profiles/profile-diagnostics";
import { count, printDiagnostics, printLines, shortPath } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";

interface ScopeFlags {
  readonly personal?: boolean;
}

export async function init({ personal }: ScopeFlags): Promise<void> {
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

export async function create(
  name: string,
  { personal, from }: ScopeFlags & { readonly from?: string },
): Promise<void> {
  const { path, editedCatalog, diagnostics } = await createPersona(name, { personal, from });
  say(
    from === undefined
      ? `Created ${shortPath(join(path, "profile.md"))}. Write the persona's text there.`
      : `Created ${shortPath(path)}, a copy of ${from}.`,
    ...declaredIn(editedCatalog),
    `Next: po-profiles explain ${name}`,
  );
  report(diagnostics);
}

function report(diagnostics: readonly Diagnostic[]): void {
  printDiagnostics(diagnostics);
  if (diagnostics.some(({ severity }) => severity === "error")) process.exitCode = 1;
}

function declaredIn(catalog: string | null): string[] {
  return catalog === null ? [] : [`Declared in ${shortPath(catalog)}.`];
}

function say(...lines: string[]): void {
  printLines(lines.map(escapeLine));
}
