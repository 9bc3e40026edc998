import type { HostModel, ModelProfile, Resolution } from "@po-profiles/profile-runtime";
import type { LanguageModelMiddleware } from "ai";

type CallOptions = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"];
type Messages = CallOptions["prompt"];
type Sampling = Pick<CallOptions, "temperature" | "topP" | "maxOutputTokens">;

/** The persona, the caller's own system prompt, the example, then the conversation. */
export function openConversation(messages: Messages, { persona, prefill }: Resolution): Messages {
  const opened: Messages = persona ? [{ role: "system", content: persona.text }, ...messages] : messages;
  const firstTurn = opened.findIndex(({ role }) => role !== "system");
  // With no turn after it, the model would continue the example.
  if (prefill.status !== "selected" || firstTurn === -1) return opened;
  const { userText, assistantText } = prefill.profile;
  return opened.toSpliced(
    firstTurn,
    0,
    { role: "user", content: [{ type: "text", text: userText }] },
    { role: "assistant", content: [{ type: "text", text: assistantText }] },
  );
}

/** The profile's settings where the caller has none. They were chosen for one model, so no other gets them. */
export function samplingDefaults(
  given: Sampling,
  profile: ModelProfile | null,
  wrapped: HostModel,
): Sampling {
  if (profile?.model !== wrapped.id) return {};
  // The provider for a compatible server has whatever name its user gave it.
  if (profile.endpoint === undefined && profile.backend !== wrapped.provider) return {};
  return {
    temperature: given.temperature ?? profile.temperature,
    topP: given.topP ?? profile.topP,
    maxOutputTokens: given.maxOutputTokens ?? profile.maxTokens,
  };
}
