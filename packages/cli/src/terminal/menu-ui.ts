import { confirm, log, select, text } from "@clack/prompts";
import type { MenuUi } from "@po-profiles/profile-authoring";
import { editInEditor } from "./edit-in-editor.ts";
import { pick } from "./pick.ts";

/** A cancelled prompt gives a symbol. */
function answered(answer: string | symbol): string | undefined {
  return typeof answer === "string" ? answer : undefined;
}

export const menuUi: MenuUi = {
  select: async (message, options, search) =>
    search
      ? pick(message, options)
      : answered(await select({ message, options: [...options], maxItems: 12 })),
  input: async (message, initialValue) => answered(await text({ message, initialValue, defaultValue: "" })),
  edit: (title, initial) => {
    log.step(`${title}: waiting for your editor`);
    return editInEditor(title, initial, menuUi);
  },
  confirm: async (message) => (await confirm({ message })) === true,
  show: (message, level) => log[level](message),
};
