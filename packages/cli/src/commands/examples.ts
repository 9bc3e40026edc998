import { didYouMean, escapeBody, escapeLine, failure } from "@po-profiles/profile-diagnostics";
import type { ExampleLibrary } from "@po-profiles/profile-runtime";
import type { JsonFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines, shortPath } from "../terminal/print.ts";
import { paint } from "../terminal/style.ts";
import { type Cell, fields, summary, table } from "../terminal/table.ts";

export async function listExamples(flags: JsonFlags): Promise<void> {
  const { runtime, libraryWarnings } = openHost({});
  const result = await runtime.listExamples();
  if (flags.json) printJson(result, flags);
  else if (result.libraries.length > 0) printLines(result.libraries.flatMap(renderLibrary).slice(1));
  else process.stderr.write('No examples. "po-profiles prefill create" makes one.\n');
  printDiagnostics([...result.diagnostics, ...libraryWarnings]);
}

export async function showExample(id: string, flags: JsonFlags): Promise<void> {
  const { runtime, libraryWarnings } = openHost({});
  const { libraries, diagnostics } = await runtime.listExamples();
  const examples = libraries.flatMap(({ profiles }) => profiles);
  const example = examples.find((profile) => profile.id === id);
  printDiagnostics(libraryWarnings);
  if (!example) {
    const hint =
      didYouMean(
        id,
        examples.map((profile) => profile.id),
      ) ?? '"po-profiles prefill list" shows the examples';
    throw failure("prefill-failed", { message: `no valid example has the id "${id}"`, hint }).followedBy(
      diagnostics,
    );
  }
  if (flags.json) return printJson(example, flags);
  const message = (role: string, text: string): string[] => [
    "",
    paint("bold", role),
    escapeBody(text).trimEnd(),
  ];
  printLines([
    ...fields([
      ["id", id],
      ["name", example.name],
      ["description", example.description],
    ]),
    ...message("user", example.userText),
    ...message("assistant", example.assistantText),
  ]);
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
