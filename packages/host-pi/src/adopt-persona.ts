import type { Diagnostic, ModelProfile, Persona, Resolution } from "@po-profiles/profile-runtime";
import { warning } from "@po-profiles/profile-runtime/adapter";
import { type Choice, givenThinkingLevel, isModelGiven } from "./command-line.ts";
import { changedByUser, type ModelChoice, recordedPersona, recordPersona } from "./conversation.ts";
import { cannotHonour, planModel } from "./model/plan-model.ts";
import { provideModel } from "./model/own-provider.ts";
import type { PiApi, PiContext, ThinkingLevel } from "./pi-api.ts";

/**
 * Brings Pi's model and the conversation's record in line with the session, whoever switched it. A model or
 * a thinking level that the user picked under this persona stays. It changes nothing when run again.
 */
export async function adoptPersona(
  pi: PiApi,
  context: PiContext,
  { persona, model: profile }: Resolution,
  modelProfile: Choice,
): Promise<Diagnostic[]> {
  const branch = context.sessionManager.getBranch();
  const record = recordedPersona(branch);
  const name = persona?.selector ?? null;
  const isSamePersona = record !== undefined && isNameOf(record.name, persona);
  const isKept = isSamePersona && record.modelProfile === modelProfile;
  const picked = changedByUser(branch);
  const before = currentModel(pi, context);
  const diagnostics: Diagnostic[] = [];

  let replaced = picked.model ? undefined : record?.replaced;
  if (profile && !(isKept && picked.model)) {
    const usersLevel = isKept && picked.thinking ? pi.getThinkingLevel() : givenThinkingLevel();
    diagnostics.push(...(await applyModel(pi, context, profile, usersLevel)));
    replaced ??= before;
  } else if (replaced && !isKept && !isModelGiven()) {
    diagnostics.push(...(await restoreModel(pi, context, replaced)));
    replaced = undefined;
  }

  const hasChanged = isSamePersona && record.digest !== persona?.digest;
  if (hasChanged) {
    const message = `the text of the persona "${name}" has changed since this conversation last used it`;
    diagnostics.push(warning("conversation-changed", { message, hint: "the new text applies from here on" }));
  }
  const hasMoved = JSON.stringify(before) !== JSON.stringify(currentModel(pi, context));
  if (!isKept || hasChanged || hasMoved)
    recordPersona(pi, { name, digest: persona?.digest, modelProfile, replaced });
  return diagnostics;
}

/** A selector loses its scope once nothing hides the persona any more. */
function isNameOf(recorded: string | null, persona: Persona | null): boolean {
  if (!persona) return recorded === null;
  return recorded === persona.selector || recorded === `${persona.source.scope}:${persona.selector}`;
}

function currentModel(pi: PiApi, { model }: PiContext): ModelChoice | undefined {
  return model && { provider: model.provider, id: model.id, thinkingLevel: pi.getThinkingLevel() };
}

async function applyModel(
  pi: PiApi,
  context: PiContext,
  profile: ModelProfile,
  usersLevel: ThinkingLevel | undefined,
): Promise<Diagnostic[]> {
  const plan = await planModel(profile, context.modelRegistry, usersLevel);
  const model = provideModel(pi, context.modelRegistry, plan);
  const running = context.model;
  const isOn = (["provider", "id", "api", "baseUrl"] as const).every((key) => running?.[key] === model[key]);
  if (!isOn && !(await pi.setModel(model))) throw cannotHonour(profile, "Pi has no key for it");
  if (plan.thinkingLevel) pi.setThinkingLevel(plan.thinkingLevel);
  if (profile.timeoutSeconds === undefined) return [];
  const message = `Pi uses its own timeout, not the timeout_seconds of the model profile "${profile.id}"`;
  return [warning("unsupported-setting", { message })];
}

async function restoreModel(pi: PiApi, context: PiContext, choice: ModelChoice): Promise<Diagnostic[]> {
  const model = context.modelRegistry.find(choice.provider, choice.id);
  if (model && (await pi.setModel(model))) {
    pi.setThinkingLevel(choice.thinkingLevel);
    return [];
  }
  const message = "Pi stays on the last persona's model, since the one before it is no longer available";
  return [warning("conversation-changed", { message, hint: "/model chooses another" })];
}
