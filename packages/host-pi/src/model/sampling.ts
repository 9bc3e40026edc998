import type { Diagnostic, ModelProfile } from "@po-profiles/profile-runtime";
import { isMapping, warning } from "@po-profiles/profile-runtime/adapter";

type Payload = Readonly<Record<string, unknown>>;

const MIN_THINKING_BUDGET = 1024;

/** The setting, if any, that Anthropic's API refuses while the model thinks. */
export function settingAgainstThinking(profile: ModelProfile): string | undefined {
  const { backend, temperature = 1, topP = 1, maxTokens = Infinity } = profile;
  if (backend !== "anthropic") return undefined;
  if (temperature !== 1) return "temperature";
  if (topP < 0.95) return "top_p";
  return maxTokens <= MIN_THINKING_BUDGET ? "max_tokens" : undefined;
}

/** A request's body with the profile's sampling, for which Pi has no setting. Pi sends it unchecked. */
export function withSampling(
  payload: Payload,
  profile: ModelProfile,
  api: string,
): { payload: Payload; diagnostics: Diagnostic[] } {
  const { temperature, topP, maxTokens } = profile;
  const thinking = isMapping(payload["thinking"]) ? payload["thinking"] : { type: "disabled" };
  const conflict = thinking["type"] !== "disabled" && settingAgainstThinking(profile);
  if (conflict) {
    const message = `the sampling of the model profile "${profile.id}" is left out: its ${conflict} does not go with thinking`;
    return {
      payload,
      diagnostics: [warning("unsupported-setting", { message, hint: "switch thinking off" })],
    };
  }

  const patched = { ...payload };
  if (temperature !== undefined) patched["temperature"] = temperature;
  if (topP !== undefined) patched["top_p"] = topP;
  if (maxTokens !== undefined) {
    patched[limitField(payload, api)] = maxTokens;
    // The budget is part of the limit, and must leave room for an answer.
    const budget = thinking["budget_tokens"];
    const most = Math.max(MIN_THINKING_BUDGET, maxTokens - MIN_THINKING_BUDGET);
    if (typeof budget === "number")
      patched["thinking"] = { ...thinking, budget_tokens: Math.min(budget, most) };
  }
  return { payload: patched, diagnostics: [] };
}

function limitField(payload: Payload, api: string): string {
  if (api === "openai-responses") return "max_output_tokens";
  // Pi knows which name each compatible server takes.
  return "max_completion_tokens" in payload ? "max_completion_tokens" : "max_tokens";
}
