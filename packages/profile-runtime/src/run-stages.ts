import { checkModels, modelGrants, resolveModel } from "@po-profiles/fallback-precedence";
import type { Message } from "@po-profiles/model-client";
import { checkLibraries, resolveExample } from "@po-profiles/prefill-library";
import { type Selector, traceEnvironment } from "@po-profiles/profile-config";
import { deepFreeze, type Diagnostic } from "@po-profiles/profile-diagnostics";
import { checkPersonas, personaGrants, resolvePersona } from "@po-profiles/profile-discovery";
import type { Grant } from "@po-profiles/profile-trust";
import type { Call } from "./call.ts";
import type { Resolution, ResolveRequest } from "./resolution.ts";

/** What else may name the model profile, for a call that sends a prompt. */
export interface ModelDefaults {
  /** The prompt's own choice, which yields only to the request's. */
  readonly ofPrompt?: Selector;
  readonly lastResort?: (() => Selector) | undefined;
}

/** The pipeline: each stage's front door, over the sources of this call. */
export async function resolveStages(
  stage: Call,
  request: ResolveRequest,
  { ofPrompt, lastResort }: ModelDefaults = {},
): Promise<Resolution> {
  const { report, env } = stage.workspace;
  const { value: selected } = await resolvePersona({ stage, profile: request.profile });
  if (selected) report.trace?.push(...traceEnvironment(env, selected.persona));
  const { value: model } = await resolveModel({
    stage,
    id: request.modelProfile,
    defaults: [ofPrompt, selected?.modelProfile],
    lastResort,
  });
  const { value: prefill, diagnostics } = await resolveExample({
    stage,
    choice: request.prefill,
    persona: selected?.prefill,
    hostModel: request.hostModel,
    modelProfile: model,
  });
  const messages: Message[] =
    prefill.status !== "selected"
      ? []
      : [
          { role: "user", content: prefill.profile.userText },
          { role: "assistant", content: prefill.profile.assistantText },
        ];
  return deepFreeze({ persona: selected?.persona ?? null, model, prefill, messages, diagnostics });
}

export async function checkStages(given: Call): Promise<readonly Diagnostic[]> {
  const { report } = given.workspace;
  // A damaged store is reported, and approves nothing.
  const call = (await report.tolerate(given.approvals.load)) ? given : { ...given, isApproved: () => false };
  const references = await checkPersonas(call);
  await checkModels(
    call,
    references.map(({ modelProfile }) => modelProfile),
  );
  await checkLibraries(
    call,
    references.map(({ prefill }) => prefill),
  );
  return Object.freeze(report.diagnostics);
}

export async function collectPendingGrants(call: Call): Promise<readonly Grant[]> {
  call.approvals.load();
  const { grants, references } = await personaGrants(call);
  const named = references.map(({ modelProfile }) => modelProfile);
  return deepFreeze(call.approvals.pending([...grants, ...(await modelGrants(call, named))]));
}
