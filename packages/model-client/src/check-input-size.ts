import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import type { Usage } from "./reply.ts";
import type { PreparedRequest } from "./request.ts";

/** No context window is this small, so a lower count says only that the server does not count. */
const MIN_CONTEXT_TOKENS = 256;
/** Each match costs at least a token in any common tokenizer. Punctuation and spaces are taken to be free. */
const TOKEN = /[\p{L}\p{M}]{1,12}|\p{N}{1,3}/gu;
const MARGIN = 0.8;

/** A warning if the server counted far fewer tokens than were sent. Ollama cuts a long request without a word. */
export function checkInputSize(
  { system, messages }: PreparedRequest,
  usage: Usage | null,
): Diagnostic | null {
  if (!usage || usage.inputTokens < MIN_CONTEXT_TOKENS) return null;
  let atLeast = 0;
  for (const text of [system ?? "", ...messages.map(({ content }) => content)])
    while (TOKEN.test(text)) atLeast++;
  if (usage.inputTokens >= atLeast * MARGIN) return null;
  return warning("prompt-truncated", {
    message: `the server read ${usage.inputTokens} tokens of a request that has about ${atLeast} or more, so the model may have missed the persona or part of the prompt`,
    hint: "send less, or give the server a larger context window (for Ollama, set OLLAMA_CONTEXT_LENGTH)",
  });
}
