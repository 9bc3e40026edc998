// The persona's text is added to each request on its way out. Returning a prompt from `before_agent_start` would
// cost later extensions their sections, and a section of our own would store the text in the conversation's file.
import type { PromptOptions, RequestMessage } from "./pi-api.ts";

const SECTION = "po-profiles";

/** Ends the request's system prompt with the persona, unless the prompt has it already. */
export function addPersona(messages: RequestMessage[], text: string): void {
  const [head] = messages;
  if (head?.role !== "system") {
    const system = { role: "system", content: text, timestamp: 0 };
    messages.unshift(system);
  } else if (!hasLines(head.sections?.["addendum"] ?? "", text)) {
    head.sections = { ...head.sections, [SECTION]: text };
  }
}

/** Pi sends a prompt that an extension has replaced in place of the request's own, so it needs the persona too. */
export function addPersonaToReplacement(options: PromptOptions, text: string): void {
  const prompt = options.forceSystemPrompt;
  if (prompt !== undefined && !hasLines(prompt, text)) options.forceSystemPrompt = `${prompt}\n\n${text}`;
}

/** Whole lines only: a short persona may well occur inside one of Pi's sentences. */
function hasLines(whole: string, lines: string): boolean {
  return `\n${whole}\n`.includes(`\n${lines}\n`);
}
