// What the menu needs of its host, and the dialogs that its screens share.
import type { HostModel, ProfileSnapshot } from "@po-profiles/prefill-library";
import { escapeLine, type Problem } from "@po-profiles/profile-diagnostics";
import { withCommandHint } from "@po-profiles/profile-runtime/adapter";
import type { ExampleEdits } from "../example-edits.ts";

/** Each text is one line, with its controls escaped. */
export interface MenuOption {
  readonly value: string;
  readonly label: string;
  /** A description. A search covers it too. */
  readonly hint?: string;
  /** The list opens on this option. */
  readonly isCurrent?: boolean;
}

/** The dialogs that a host lends to the menu. Undefined means that the user cancelled. All text is safe to print. */
export interface MenuUi {
  /** `search` asks for a list that narrows as the user types, where the host has one. */
  select(title: string, options: readonly MenuOption[], search?: boolean): Promise<string | undefined>;
  input(title: string, initial: string): Promise<string | undefined>;
  /** Edits text of several lines. `text` is the user's own, unescaped. */
  edit(title: string, text: string): Promise<string | undefined>;
  confirm(question: string): Promise<boolean>;
  show(text: string, level: "info" | "error"): void;
  /** The host's models, the current one first. Without them, a binding's provider and model are typed. */
  readonly models?: readonly HostModel[];
  /** The example that the host is using. */
  readonly currentExample?: string;
  /** Lets the host say what an edit means for a conversation under way. */
  afterEdit?(id: string): Promise<void>;
}

export function showProblem(ui: MenuUi, problem: Problem): void {
  const { message, hint } = withCommandHint(problem);
  ui.show(escapeLine(hint ? `${message}. To fix it: ${hint}` : message), "error");
}

/** The valid examples as they are now, and how many are not valid. Throws `prefill-failed`. */
export async function readExamples(
  edits: ExampleEdits,
): Promise<{ examples: readonly ProfileSnapshot[]; invalid: number }> {
  const { libraries, diagnostics } = await edits.read();
  const invalid = diagnostics.filter(({ code }) => code === "prefill-failed").length;
  return { examples: libraries.flatMap(({ profiles }) => profiles), invalid };
}

export function exampleOptions(
  examples: readonly ProfileSnapshot[],
  current: string | undefined,
): MenuOption[] {
  return examples.map(({ id, name, description }) => ({
    value: id,
    label: escapeLine(`${id} (${name})`),
    hint: escapeLine(description),
    isCurrent: id === current,
  }));
}

export async function pickExample(
  edits: ExampleEdits,
  ui: MenuUi,
  current: string | undefined = ui.currentExample,
): Promise<ProfileSnapshot | undefined> {
  const { examples } = await readExamples(edits);
  if (examples.length === 0) {
    ui.show("There are no examples yet.", "info");
    return undefined;
  }
  const id = await ui.select("Which example?", exampleOptions(examples, current), true);
  return examples.find((example) => example.id === id);
}
