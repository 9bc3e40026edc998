import { usePersona } from "@po-profiles/profile-authoring";
import { createProfileRuntime, type PersonaSummary } from "@po-profiles/profile-runtime";
import { escapeLine, failure } from "@po-profiles/profile-runtime/adapter";
import { type Command, Option } from "commander";
import { canAsk } from "../terminal/confirm.ts";
import { printDiagnostics, say } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { isDefault, toolsOf } from "../terminal/render-persona.ts";
import { summary } from "../terminal/table.ts";

interface UseFlags {
  readonly none?: boolean;
  readonly clear?: boolean;
  readonly personal?: boolean;
}

const PREVIEW_WIDTH = 300;

export function defineUse(program: Command): void {
  program
    .command("use")
    .description("choose your own persona for this project")
    .argument("[persona]", "with none, a picker opens")
    .addOption(new Option("--none", "choose to have no persona").conflicts("clear"))
    .option("--clear", "forget the choice")
    .option("--personal", "set your default for everywhere instead")
    .action(use);
}

async function use(given: string | undefined, { none, clear, personal }: UseFlags): Promise<void> {
  if (given !== undefined && (none || clear))
    throw failure("invalid-option", { message: "give a persona, --none or --clear, and only one of them" });
  const name = none ? null : clear ? undefined : (given ?? (await pickPersona(personal)));
  const { selector, diagnostics } = await usePersona(name, { personal });
  printDiagnostics(diagnostics);
  const outcome = personal
    ? `Your default persona is now ${selector ?? "none"}.`
    : selector === undefined
      ? "You have no choice of your own for this project now."
      : `You now use ${selector ?? "no persona"} in this project.`;
  const overruled = selector === undefined ? [] : await whatOverrules(selector);
  say(outcome, ...overruled);
}

/** A choice that changes nothing here would look like a fault, so the reason is given. */
async function whatOverrules(selector: string | null): Promise<string[]> {
  const { trace } = await createProfileRuntime().explain({ modelProfile: null, prefill: { kind: "off" } });
  const winner = trace.find(({ kind, outcome }) => kind === "selector" && outcome === "won");
  return winner?.stage === "persona" && winner.name !== selector
    ? [`Here ${winner.source} comes first, and selects ${winner.name ?? "none"}.`]
    : [];
}

async function pickPersona(isPersonal: boolean | undefined): Promise<string> {
  if (!canAsk()) {
    const hint = "give a persona's name, --none or --clear";
    throw failure("invalid-option", { message: "there is no terminal to ask on", hint });
  }
  const runtime = createProfileRuntime(isPersonal ? { repoRoot: null } : {});
  const [{ personas, defaultProfile }, { pick }] = await Promise.all([
    withProgress("Reading personas", runtime.find()),
    import("../terminal/pick.ts"),
  ]);
  if (personas.length === 0) {
    const hint = '"po-profiles new NAME" makes one';
    throw failure("profile-not-found", { message: "there are no personas to choose from", hint });
  }
  const options = personas.map((persona) => ({
    value: persona.selector,
    label: escapeLine(persona.name),
    hint: previewOf(persona),
    searched: [persona.name, persona.displayName, persona.description],
    isCurrent: isDefault(persona, defaultProfile),
  }));
  const picked = await pick("Which persona?", options);
  if (picked === undefined) throw failure("cancelled", { message: "nothing is changed" });
  return picked;
}

function previewOf({ description, allows, source }: PersonaSummary): string {
  const parts = [summary(description, PREVIEW_WIDTH), `tools: ${toolsOf(allows)}`, source.scope];
  return escapeLine(parts.filter(Boolean).join(" · "));
}
