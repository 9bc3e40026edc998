import { autocomplete } from "@clack/prompts";
import { searcher } from "@po-profiles/profile-runtime/adapter";

/** Its label and hint must be escaped already. */
export interface PickOption {
  readonly value: string;
  readonly label: string;
  /** Shown while the row is in focus. */
  readonly hint?: string;
  /** What typed words are looked for in, the name first. Default: the label and the hint. */
  readonly searched?: readonly (string | null)[];
  readonly isCurrent?: boolean;
}

/** A list that narrows as the user types, with the best match first. Undefined means that they cancelled. */
export async function pick(message: string, options: readonly PickOption[]): Promise<string | undefined> {
  const search = searcher(options, ({ searched, label, hint }) => searched ?? [label, hint]);
  let [typed, matches] = ["", [...options]];
  const answer = await autocomplete({
    message,
    options() {
      if (this.userInput !== typed) {
        typed = this.userInput;
        matches = search(typed);
        // Left alone, the focus would stay on its old row, and Enter would take that in place of the best match.
        this.focusedValue = undefined;
      }
      return matches;
    },
    filter: () => true,
    initialValue: options.find(({ isCurrent }) => isCurrent)?.value,
    validate: (value) => (value === undefined ? "Change the words, or press Ctrl-C." : undefined),
    maxItems: 12,
  });
  return typeof answer === "string" ? answer : undefined;
}
