import { type ModelProfile, noModelProfile, refuseUnsupported } from "@po-profiles/fallback-precedence";
import { deepFreeze, type Diagnostic } from "@po-profiles/profile-diagnostics";
import type { Message, PreparedRequest, Prompt } from "./request.ts";

/** What the stages chose. */
export interface Resolved {
  readonly persona: { readonly text: string } | null;
  readonly model: ModelProfile | null;
  readonly messages: readonly Message[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Lays out the conversation. Throws `model-profile-not-found` or `unsupported-setting`. */
export function prepareRequest(resolved: Resolved, { text, history = [] }: Prompt): PreparedRequest {
  const { persona, model, diagnostics } = resolved;
  if (!model) throw noModelProfile();
  refuseUnsupported(model);
  const messages: Message[] = [
    ...resolved.messages,
    // Copies, since the caller's own objects must not be frozen.
    ...history.map(({ role, content }) => ({ role, content })),
    { role: "user", content: text },
  ];
  return deepFreeze({ model, system: persona?.text ?? null, messages, diagnostics });
}
