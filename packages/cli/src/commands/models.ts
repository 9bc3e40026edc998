import { createProfileRuntime, type Diagnostic } from "@po-profiles/profile-runtime";
import { failure } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { type JsonFlags, type TrustFlags, withJsonFlags, withTrustFlag } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines, say } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { fields, summary, table } from "../terminal/table.ts";

export function defineModels(program: Command): void {
  const models = program.command("models").description("list and show model profiles, and choose a default");
  withJsonFlags(withTrustFlag(models.command("list")))
    .description("list the model profiles")
    .action(listModels);
  withJsonFlags(withTrustFlag(models.command("show")))
    .description("show a model profile")
    .argument("<model>")
    .action(showModel);
  models
    .command("default")
    .description('show or set the model profile that "run" uses where nothing else names one')
    .argument("[model]")
    .option("--clear", "have no default")
    .action(chooseDefaultModel);
}

async function listModels(flags: JsonFlags & TrustFlags): Promise<void> {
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

async function showModel(id: string, flags: JsonFlags & TrustFlags): Promise<void> {
  const model = await withProgress("Reading model profiles", openHost(flags).runtime.inspectModel(id));
  if (flags.json) printJson(model, flags);
  else printLines(fields(Object.entries(model).map(([key, value]) => [key, String(value)])));
}

async function chooseDefaultModel(
  id: string | undefined,
  { clear }: { readonly clear?: boolean },
): Promise<void> {
  const { defaultModel, setDefaultModel } = await import("@po-profiles/profile-authoring");
  if (id !== undefined && clear)
    throw failure("invalid-option", {
      message: "--clear takes no model profile",
      hint: "give one or the other",
    });
  // The default holds in every folder, so a model profile that only this repository has will not do.
  if (id !== undefined) await createProfileRuntime({ repoRoot: null }).inspectModel(id);
  if (id !== undefined || clear) await setDefaultModel(id ?? null);

  const current = await defaultModel();
  if (current === null) process.stderr.write("No default model profile is set.\n");
  else if (id === undefined) say(current);
  else say(`"run" now uses ${id} where nothing else names a model profile.`);
}
