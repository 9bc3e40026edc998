import type { Diagnostic } from "@po-profiles/profile-runtime";
import type { JsonFlags, TrustFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { fields, summary, table } from "../terminal/table.ts";

export async function listModels(flags: JsonFlags & TrustFlags): Promise<void> {
  const diagnostics: Diagnostic[] = [];
  const listing = openHost(flags).runtime.listModels({
    onDiagnostic: (diagnostic) => diagnostics.push(diagnostic),
  });
  const models = await withProgress("Reading model profiles", listing);
  if (flags.json) printJson(models, flags);
  else
    printLines(
      table(
        models.map(({ id, backend, model, description }) => [
          [id, "bold"],
          backend,
          model,
          [summary(description), "dim"],
        ]),
      ),
    );
  printDiagnostics(diagnostics);
}

export async function showModel(id: string, flags: JsonFlags & TrustFlags): Promise<void> {
  const model = await withProgress("Reading model profiles", openHost(flags).runtime.inspectModel(id));
  if (flags.json) printJson(model, flags);
  else printLines(fields(Object.entries(model).map(([key, value]) => [key, String(value)])));
}
