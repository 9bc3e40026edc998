import { createProfileRuntime, type PersonaList, type PersonaSummary } from "@po-profiles/profile-runtime";
import { escapeLine, passingCopy } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { type JsonFlags, type TrustFlags, withJsonFlags, withTrustFlag } from "../flags.ts";
import { optionsOf } from "../host.ts";
import { jsonText, printDiagnostics, printLines, printWhole } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { isDefault } from "../terminal/render-persona.ts";
import { type Cell, screenWidth, summary, table } from "../terminal/table.ts";

// On a narrower terminal, display names would leave no room for descriptions.
const WIDE_SCREEN = 120;
const DISPLAY_NAME_WIDTH = 24;

export function defineList(program: Command): void {
  withJsonFlags(withTrustFlag(program.command("list")))
    .description("list the personas, or search them")
    .argument("[words...]", "words to find in names and descriptions")
    .action(list);
}

async function list(words: readonly string[], flags: JsonFlags & TrustFlags): Promise<void> {
  const runtime = createProfileRuntime(optionsOf(flags));
  const reading = flags.json && words.length === 0 ? runtime.list() : runtime.find(words);
  const result = await withProgress("Reading personas", reading);
  if (flags.json) await printAsJson(result, flags);
  else printLines(table(rowsOf(result), "", screenWidth()));
  printDiagnostics(result.diagnostics);
  if (result.personas.length > 0 || flags.json) return;
  process.stderr.write(
    words.length > 0
      ? `No persona matches "${escapeLine(words.join(" "))}".\n`
      : 'No personas. "po-profiles new NAME" makes one, and "po-profiles add SOURCE" adds a collection.\n',
  );
}

function rowsOf({ personas, defaultProfile }: PersonaList<PersonaSummary>): Cell[][] {
  const width = screenWidth();
  const isNarrow = width !== undefined && width < WIDE_SCREEN;
  return personas.map((persona) => {
    const { name, displayName, description, source } = persona;
    const hidesDisplayName = isNarrow || name === displayName || name.endsWith(`/${displayName}`);
    return [
      [name, "bold"],
      [isDefault(persona, defaultProfile) ? "default" : "", "green"],
      hidesDisplayName ? "" : summary(displayName, width && DISPLAY_NAME_WIDTH),
      [source.scope, "dim"],
      summary(description, width),
    ];
  });
}

/** One persona at a time: many may share a parent's text, which the whole document would repeat for each. */
async function printAsJson(
  { personas, ...rest }: PersonaList<PersonaSummary & { readonly text?: string }>,
  flags: JsonFlags,
): Promise<void> {
  await printWhole('{\n  "personas": [');
  for (const [index, persona] of personas.entries()) {
    const text = persona.text && passingCopy(persona.text);
    const item = jsonText({ ...persona, text }, flags).replaceAll("\n", "\n    ");
    if (!(await printWhole(`${index > 0 ? "," : ""}\n    ${item}`))) return;
  }
  await printWhole(`${personas.length > 0 ? "\n  " : ""}],${jsonText(rest, flags).slice(1)}\n`);
}
