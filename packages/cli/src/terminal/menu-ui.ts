import { autocomplete, confirm, log, select, text } from "@clack/prompts";
import type { MenuOption, MenuUi } from "@po-profiles/profile-authoring";
import { searcher } from "@po-profiles/profile-runtime/adapter";
import { editInEditor } from "./edit-in-editor.ts";

/** A cancelled prompt gives a symbol. */
function answered(answer: string | symbol): string | undefined {
  return typeof answer === "string" ? answer : undefined;
}

function searchable(message: string, options: readonly MenuOption[]): Promise<string | symbol> {
  const search = searcher(options, ({ label, hint }) => [label, hint]);
  return autocomplete({
    message,
    options() {
      return search(this.userInput);
    },
    filter: () => true,
    initialValue: options.find(({ isCurrent }) => isCurrent)?.value,
    maxItems: 12,
  });
}

export const menuUi: MenuUi = {
  select: async (message, options, search) =>
    answered(
      await (search
        ? searchable(message, options)
        : select({ message, options: [...options], maxItems: 12 })),
    ),
  input: async (message, initialValue) => answered(await text({ message, initialValue, defaultValue: "" })),
  edit: (title, initial) => {
    log.step(`${title}: waiting for your editor`);
    return editInEditor(title, initial, menuUi);
  },
  confirm: async (message) => (await confirm({ message })) === true,
  show: (message, level) => log[level](message),
};
