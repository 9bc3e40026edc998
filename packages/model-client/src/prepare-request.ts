import { type ModelProfile, refuseUnsupported } from "@po-profiles/fallback-precedence";
import type { PrefillResolution } from "@po-profiles/prefill-library";
import { deepFreeze, type Diagnostic, failure, HINTS } from "@po-profiles/profile-diagnostics";
import type { Message, PreparedRequest, Prompt } from "./request.ts";

/** What the stages chose. */
export interface Resolved {
  readonly persona: { readonly text: string } | null;
  readonly model: ModelProfile | null;
  readonly prefill: PrefillResolution;
  readonly diagnostics: readonly Diagnostic[];
}

/** Lays out the conversation. Throws `model-profile-not-found` or `unsupported-setting`. */
export function prepareRequest(resolved: Resolved, { text, history = [] }: Prompt): PreparedRequest {
  const { persona, model, prefill, diagnostics } = resolved;
  if (!model) {
    throw failure("model-profile-not-found", {
      message: "nothing names a model profile",
      hint: HINTS.nameModel,
    });
  }
  refuseUnsupported(model);
  const messages: Message[] = [
    ...examplePair(prefill),
    // Copies, since the caller's own objects must not be frozen.
    ...history.map(({ role, content }) => ({ role, content })),
    { role: "user", content: text },
  ];
  return deepFreeze({ model, system: persona?.text ?? null, messages, diagnostics });
}

function examplePair(prefill: PrefillResolution): Message[] {
  if (prefill.status !== "selected") return [];
  return [
    { role: "user", content: prefill.profile.userText },
    { role: "assistant", content: prefill.profile.assistantText },
  ];
}
