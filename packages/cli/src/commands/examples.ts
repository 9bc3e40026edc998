import { previewExample } from "@po-profiles/profile-authoring";
import { asProfileError, escapeLine, exampleIn } from "@po-profiles/profile-runtime/adapter";
import type { ExampleLibrary } from "@po-profiles/profile-runtime";
import type { Command } from "commander";
import { type JsonFlags, withJsonFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines, shortPath } from "../terminal/print.ts";
import { type Cell, summary, table } from "../terminal/table.ts";
import { defineEdits } from "./edit-examples.ts";

export function definePrefill(program: Command): void {
  const prefill = program
    .command("prefill")
    .description("list, show and edit examples; alone, it opens a menu");
  withJsonFlags(prefill.command("list")).description("list the examples and bindings").action(listExamples);
  withJsonFlags(prefill.command("show"))
    .description("show an example")
    .argument("<example>")
    .action(showExample);
  defineEdits(prefill);
}

async function listExamples(flags: JsonFlags): Promise<void> {
  const { runtime, libraryWarnings } = openHost({});
  const result = await runtime.listExamples();
  if (flags.json) printJson(result, flags);
  else if (result.libraries.length > 0) printLines(result.libraries.flatMap(renderLibrary).slice(1));
  else process.stderr.write('No examples. "po-profiles prefill create" makes one.\n');
  printDiagnostics([...result.diagnostics, ...libraryWarnings]);
}

async function showExample(id: string, flags: JsonFlags): Promise<void> {
  const { runtime, libraryWarnings } = openHost({});
  printDiagnostics(libraryWarnings);
  const { libraries, diagnostics } = await runtime.listExamples();
  try {
    const example = exampleIn(libraries, id);
    if (flags.json) printJson(example, flags);
    else printLines([previewExample(example)]);
  } catch (thrown) {
    // The warnings may say why it is not among the valid examples.
    throw asProfileError(thrown).followedBy(diagnostics);
  }
}

function renderLibrary({ scope, path, profiles, defaultProfileId, bindings }: ExampleLibrary): string[] {
  const examples = profiles.map(({ id, name, description }): Cell[] => [
    [id, "bold"],
    [id === defaultProfileId ? "default" : "", "green"],
    summary(name),
    [summary(description), "dim"],
  ]);
  const rules = bindings.map(({ id, provider, model, profileId }): Cell[] => [
    id,
    provider,
    model ?? "any model",
    `uses ${profileId}`,
  ]);
  return [
    "",
    `${scope} library ${escapeLine(shortPath(path))}`,
    ...table(examples, "  "),
    ...(rules.length > 0 ? ["bindings", ...table(rules, "  ")] : []),
  ];
}
