import { exampleIn } from "@po-profiles/prefill-library";
import { previewExample } from "@po-profiles/profile-authoring";
import { asProfileError, escapeLine } from "@po-profiles/profile-diagnostics";
import type { ExampleLibrary, ProfileRuntime, ProfileSnapshot } from "@po-profiles/profile-runtime";
import type { JsonFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines, shortPath } from "../terminal/print.ts";
import { type Cell, summary, table } from "../terminal/table.ts";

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
  printDiagnostics(libraryWarnings);
  const example = validExample(await runtime.listExamples(), id);
  if (flags.json) printJson(example, flags);
  else printLines([previewExample(example)]);
}

/** Throws `prefill-failed`, with the warnings that may say why the example is not among the valid ones. */
export function validExample(
  { libraries, diagnostics }: Awaited<ReturnType<ProfileRuntime["listExamples"]>>,
  id: string,
): ProfileSnapshot {
  try {
    return exampleIn(libraries, id);
  } catch (thrown) {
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
