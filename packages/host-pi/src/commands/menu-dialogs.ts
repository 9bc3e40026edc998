import type { MenuUi } from "@po-profiles/profile-authoring";
import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import type { LiveSession } from "../live-session.ts";
import type { PiContext } from "../pi-api.ts";
import { labelOf, openPicker, type PickerOption } from "./picker.ts";

/** An option on one line, for where there is no preview. */
export function rowOf(option: PickerOption): string {
  return option.hint ? `${labelOf(option)}: ${option.hint}` : labelOf(option);
}

/** A list that narrows as the user types. An RPC client gets the plain list, and shows it in its own way. */
export function pick(
  context: PiContext,
  title: string,
  options: readonly PickerOption[],
): Promise<string | undefined> {
  if (context.mode !== "tui") return select(context, title, options);
  return context.ui.custom((_tui, theme, keys, done) => openPicker(title, options, { theme, keys }, done));
}

async function select(
  { ui }: PiContext,
  title: string,
  options: readonly PickerOption[],
): Promise<string | undefined> {
  // Pi answers with the row, so no two may be the same.
  const isDistinct = new Set(options.map(rowOf)).size === options.length;
  const rows = options.map((option, index) =>
    isDistinct ? rowOf(option) : `${index + 1}. ${rowOf(option)}`,
  );
  const answer = await ui.select(title, rows);
  return options.find((_option, index) => rows[index] === answer)?.value;
}

/** Pi's dialogs, in the shape that the shared menu takes. */
export function menuDialogs({ context, messenger }: Pick<LiveSession, "context" | "messenger">): MenuUi {
  const { ui } = context;

  async function edit(title: string, text: string): Promise<string | undefined> {
    if (context.mode !== "tui") return ui.editor(title, text);
    // Pi's editor prints controls as they are, rewrites tabs and carriage returns, and trims what it returns.
    if (text.split("\n").some((line) => escapeLine(line) !== line)) {
      messenger.say(
        `Pi's editor would alter this text's tabs or control characters. Use "po-profiles prefill edit".`,
        "error",
      );
      return undefined;
    }
    const core = text.trim();
    const edited = await ui.editor(title, core);
    return edited && core ? text.replace(core, () => edited) : edited;
  }

  return {
    select: (title, options, search) => (search ? pick : select)(context, title, options),
    // Pi's one-line input cannot start from a value.
    input: (title, initial) => (initial ? edit(title, initial) : ui.input(title)),
    edit,
    confirm: (question) => ui.confirm(question, ""),
    show: (text, level) => messenger.say(text, level),
  };
}
