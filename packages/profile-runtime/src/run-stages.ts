import { askForModelGrants, checkModels, selectModel } from "@po-profiles/fallback-precedence";
import { checkLibraries, selectPrefill } from "@po-profiles/prefill-library";
import { deepFreeze, type Diagnostic, type Selector } from "@po-profiles/profile-diagnostics";
import { askForPersonaGrants, checkPersonas, selectPersona } from "@po-profiles/profile-discovery";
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
  if (selected && report.trace) {
    const { traceEnvironment } = await import("@po-profiles/profile-session");
    report.trace.push(...traceEnvironment(env, selected.persona));
  }
  const selectors = [
    { name: request.modelProfile, source: "the request" },
    promptDefault,
    selected?.modelProfile,
  ];
  const model = await selectModel(
    call,
    selectors.filter((selector) => selector !== undefined),
  );
  const prefill = selectPrefill(call, {
    choice: request.prefill,
    persona: selected ? { scope: selected.persona.source.scope, prefill: selected.prefill } : undefined,
    hostModel: request.hostModel,
    modelProfile: model,
  });
  return deepFreeze({ persona: selected?.persona ?? null, model, prefill, diagnostics: report.diagnostics });
}

export async function checkStages(call: Call): Promise<readonly Diagnostic[]> {
  const { report } = call.workspace;
  await report.tolerate(() => call.approvals.load());
  const references = await checkPersonas(call);
  await checkModels(
    call,
    references.map(({ modelProfile }) => modelProfile),
  );
  await checkLibraries(call, references);
  return Object.freeze(report.diagnostics);
}

export async function collectPendingGrants(call: Call): Promise<readonly Grant[]> {
  call.approvals.load();
  await askForPersonaGrants(call);
  await askForModelGrants(call);
  return call.approvals.pending;
}
