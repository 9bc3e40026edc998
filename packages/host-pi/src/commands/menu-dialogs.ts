import type { MenuUi } from "@po-profiles/profile-authoring";
import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import type { LiveSession } from "../live-session.ts";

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
    async select(title, options) {
      // Pi answers with the label, so no two may be the same.
      const isDistinct = new Set(options.map(({ label }) => label)).size === options.length;
      const labels = options.map(({ label }, index) => (isDistinct ? label : `${index + 1}. ${label}`));
      const answer = await ui.select(title, labels);
      return options.find((_option, index) => labels[index] === answer)?.value;
    },
    // Pi's one-line input cannot start from a value.
    input: (title, initial) => (initial ? edit(title, initial) : ui.input(title)),
    edit,
    confirm: (question) => ui.confirm(question, ""),
    show: (text, level) => messenger.say(text, level),
  };
}
