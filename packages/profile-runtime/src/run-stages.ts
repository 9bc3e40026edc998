import { checkModels, modelGrants, selectModel } from "@po-profiles/fallback-precedence";
import type { Message } from "@po-profiles/model-client";
import { checkLibraries, selectPrefill } from "@po-profiles/prefill-library";
import { traceEnvironment } from "@po-profiles/profile-config";
import { deepFreeze, type Diagnostic, type Selector } from "@po-profiles/profile-diagnostics";
import { checkPersonas, personaGrants, selectPersona } from "@po-profiles/profile-discovery";
import type { Grant } from "@po-profiles/profile-trust";
import type { Call } from "./call.ts";
import type { Resolution, ResolveRequest } from "./resolution.ts";

/** The pipeline. `promptDefault` is a prompt's own choice of model profile, which yields only to the request's. */
export async function resolveStages(
  call: Call,
  request: ResolveRequest,
  promptDefault?: Selector,
): Promise<Resolution> {
  const { report, env } = call.workspace;
  const selected = await selectPersona(call, request.profile, "run");
  if (selected) report.trace?.push(...traceEnvironment(env, selected.persona));
  const selectors = [
    { name: request.modelProfile, source: "the request" },
    promptDefault,
    selected?.modelProfile,
  ];
  const model = await selectModel(
    call,
    selectors.filter((selector) => selector !== undefined),
  );
  const prefill = await selectPrefill(call, {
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
  return deepFreeze({
    persona: selected?.persona ?? null,
    model,
    prefill,
    messages,
    diagnostics: report.diagnostics,
  });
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
