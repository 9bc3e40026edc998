import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import type { ModelProfile } from "@po-profiles/profile-runtime";
import type { ModelChoice } from "../conversation.ts";
import type { PiApi, PiContext, PiModel, ThinkingLevel } from "../pi-api.ts";
import { cannotHonour, isModelOf, planModel } from "./plan-model.ts";

export function currentModel(pi: PiApi, { model }: PiContext): ModelChoice | undefined {
  return model && { provider: model.provider, id: model.id, thinkingLevel: pi.getThinkingLevel() };
}

/** Puts Pi on the profile's model and thinking level, and says which of its settings stay Pi's own. */
export async function applyModel(
  pi: PiApi,
  context: PiContext,
  profile: ModelProfile,
  usersLevel: ThinkingLevel | undefined,
): Promise<Diagnostic[]> {
  const plan = planModel(profile, context.modelRegistry, usersLevel);
  const running = context.model && isModelOf(profile, context.model) ? context.model : undefined;
  if (!running && !(await pi.setModel(plan.model))) throw cannotHonour(profile, "Pi has no key for it");
  if (plan.thinkingLevel) pi.setThinkingLevel(plan.thinkingLevel);
  return settingsLeftToPi(context, profile, running ?? plan.model);
}

export async function restoreModel(
  pi: PiApi,
  context: PiContext,
  choice: ModelChoice,
): Promise<Diagnostic[]> {
  const model = context.modelRegistry.find(choice.provider, choice.id);
  if (model && (await pi.setModel(model))) {
    pi.setThinkingLevel(choice.thinkingLevel);
    return [];
  }
  const message = "Pi stays on the last persona's model, since the one before it is no longer available";
  return [warning("conversation-changed", { message, hint: "/model chooses another" })];
}

async function settingsLeftToPi(
  { modelRegistry }: PiContext,
  { id, apiKeyEnv, timeoutSeconds }: ModelProfile,
  { provider }: PiModel,
): Promise<Diagnostic[]> {
  const hasOtherKey =
    apiKeyEnv !== undefined &&
    (await modelRegistry.getApiKeyForProvider(provider)) !== process.env[apiKeyEnv];
  const unused = (setting: string, instead: string): Diagnostic =>
    warning("unsupported-setting", {
      message: `Pi uses its own ${instead}, not the ${setting} of the model profile "${id}"`,
    });
  return [
    ...(hasOtherKey ? [unused("api_key_env", `key for the provider "${provider}"`)] : []),
    ...(timeoutSeconds === undefined ? [] : [unused("timeout_seconds", "timeout")]),
  ];
}
