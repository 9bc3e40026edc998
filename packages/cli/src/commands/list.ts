import type { JsonFlags, TrustFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { type Cell, summary, table } from "../terminal/table.ts";

export async function list(flags: JsonFlags & TrustFlags): Promise<void> {
  const result = await withProgress("Reading personas", openHost(flags).runtime.list());
  const { personas, defaultProfile, diagnostics } = result;
  const rows = personas.map(({ name, displayName, description, source }): Cell[] => [
    [name, "bold"],
    [name === defaultProfile ? "default" : "", "green"],
    displayName === name ? "" : summary(displayName),
    [source.scope, "dim"],
    summary(description),
  ]);
  if (flags.json) printJson(result, flags);
  else printLines(table(rows));
  printDiagnostics(diagnostics);
  if (personas.length === 0 && !flags.json)
    process.stderr.write('No personas. "po-profiles init" and "po-profiles new NAME" make one.\n');
}
