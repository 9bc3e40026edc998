// A persona's tool limits. Pi's own list of active tools keeps what they take away: Pi stores that list in the
// conversation, so putting a tool back could widen what the user has narrowed since. Each request and each call
// is filtered instead.
import { piToolsFor } from "@po-profiles/agent-launcher";
import type { Allows } from "@po-profiles/profile-runtime";
import { givenTools } from "./command-line.ts";
import { recordedLentTools, recordLentTools } from "./conversation.ts";
import type { PiApi, PiEntry, PromptOptions, RequestMessage } from "./pi-api.ts";

export function isAllowed(tool: string, allows: Allows | undefined): boolean {
  return !allows || piToolsFor(allows, [tool]).includes(tool);
}

/** Takes the other tools out of the system prompt's list and rules. */
export function limitPrompt(options: PromptOptions, allows: Allows | undefined): void {
  for (const tool of options.selectedTools.filter((name) => !isAllowed(name, allows))) {
    // Pi would fill a deleted key in again at the next turn.
    options.toolSnippets[tool] = "";
    options.toolGuidelines[tool] = [];
  }
}

/** Takes the other tools out of what one request declares. */
export function limitRequest(messages: readonly RequestMessage[], allows: Allows | undefined): void {
  const allowed = ({ name }: { readonly name: string }): boolean => isAllowed(name, allows);
  for (const message of messages) {
    message.toolsAdded &&= message.toolsAdded.filter(allowed);
    message.toolsRemoved &&= message.toolsRemoved.filter(allowed);
  }
}

/** Switches Pi's search tools on while a persona has no shell to search with, and off again afterwards. */
export function lendSearchTools(pi: PiApi, branch: readonly PiEntry[], allows: Allows | undefined): void {
  const recorded = recordedLentTools(branch);
  if (recorded.length === 0 && allows?.shell !== false) return;
  const lists = [givenTools(), pi.getSettings().defaultTools ?? []];
  const isAskedFor = (tool: string): boolean =>
    lists.flat().some((entry) => entry.replace(/^\+/, "") === tool);
  // A list of plain names leaves out all others.
  const isLeftOut = (tool: string): boolean =>
    lists.flat().some((entry) => entry === `-${tool}` || !/^[+-]/.test(entry));

  const own = pi.getActiveTools().filter((tool) => !recorded.includes(tool) || isAskedFor(tool));
  const lent = (allows ? piToolsFor(allows, own) : []).filter(
    (tool) => !own.includes(tool) && !isLeftOut(tool),
  );
  // Pi ignores a tool that `--exclude-tools` names.
  pi.setActiveTools([...own, ...lent]);
  if (lent.join() !== recorded.join()) recordLentTools(pi, lent);
}
