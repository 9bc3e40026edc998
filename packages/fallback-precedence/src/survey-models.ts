import { isUntrusted, type Selector } from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  error,
  failure,
  Report,
  warning,
} from "@po-profiles/profile-diagnostics";
import { unsupportedSettings } from "./backend-settings.ts";
import { type Found, idsIn, type Layer, type ModelStage } from "./layer.ts";
import { awaitingApproval, definitionIn, grantFor, lookUpModel, withKnownBackend } from "./look-up-model.ts";
import type { ModelGrant, ModelProfile } from "./model-profile.ts";

const asWarning = (diagnostic: Diagnostic): Diagnostic => warning(diagnostic.code, diagnostic);

/** What each id resolves to, in id order. What is broken or awaits approval is left out, with a warning. */
export async function listModels(stage: ModelStage): Promise<ModelProfile[]> {
  const { report, pacer } = stage.workspace;
  const ids = new Set<string>();
  for (const layer of stage.layers) {
    const { unreadable, warnings, offers } = await layer.open();
    report.add(warnings);
    // A file that cannot be read puts every id in doubt.
    if (unreadable[0]) throw failure("model-profile-load", unreadable[0]);
    for (const { found, errors } of await offers()) {
      if (found) ids.add(found.value.id);
      report.add(errors.map(asWarning));
    }
  }

  const profiles: ModelProfile[] = [];
  for (const id of [...ids].toSorted()) {
    await pacer.pause();
    try {
      profiles.push(await lookUpModel(stage, id, { name: id, source: "the list" }));
    } catch (thrown) {
      report.add(asProfileError(thrown).diagnostics.map(asWarning));
    }
  }
  return profiles;
}

/** Reports all that is wrong in any layer, each reference that no layer has, and all that awaits approval. */
export async function checkModels(stage: ModelStage, references: readonly Selector[]): Promise<void> {
  const { report, pacer } = stage.workspace;
  for (const layer of stage.layers) {
    const { unreadable, warnings, offers } = await layer.open();
    report.add(warnings);
    report.add(unreadable.map((fault) => error("model-profile-load", fault)));
    for (const { errors } of await offers()) report.add(errors);
    for (const found of await usableIn(stage, layer, report)) {
      // Only a warning, since a host that makes the call itself may be able to honour the field.
      const unsupported = unsupportedSettings(withKnownBackend(found));
      const file = found.file ?? undefined;
      report.add(unsupported.map((problem) => warning("unsupported-setting", { file, ...problem })));
      const grant = grantFor(layer, found);
      if (grant && !stage.isApproved(grant))
        report.add([warning("approval-required", awaitingApproval(grant))]);
    }
  }
  for (const reference of references) {
    if (typeof reference.name !== "string") continue;
    await pacer.pause();
    await lookUpModel(stage, reference.name, reference).catch((thrown: unknown) => {
      // Any other failure is a layer's, and has been reported.
      const { code, diagnostics } = asProfileError(thrown);
      if (code === "model-profile-not-found") report.add(diagnostics);
      else if (code === "approval-required") report.add(diagnostics.map(asWarning));
      else if (code === "cancelled") throw thrown;
    });
  }
}

/** Every grant that the repository's model profiles and these references need, approved or not. */
export async function modelGrants(
  stage: Omit<ModelStage, "isApproved">,
  references: readonly Selector[],
): Promise<ModelGrant[]> {
  const grants: ModelGrant[] = [];
  // For each id that a repository's persona names, the first to name it. An id is taken out once a layer has it.
  const wanted = new Map(
    references
      .filter(({ scope }) => isUntrusted(scope))
      .toReversed()
      .flatMap((reference) =>
        typeof reference.name === "string" ? [[reference.name, reference] as const] : [],
      ),
  );
  for (const layer of stage.layers) {
    if (!isUntrusted(layer.scope) && wanted.size === 0) continue;
    for (const found of await usableIn(stage, layer, new Report())) {
      const grant = grantFor(layer, found, wanted.get(found.value.id));
      if (grant) grants.push(grant);
    }
    const { offersFor } = await layer.open();
    for (const id of wanted.keys()) if (offersFor(id).length > 0) wanted.delete(id);
  }
  return grants;
}

/** The definitions of a layer that a lookup could give. `report` is told what is wrong with the others. */
async function usableIn(
  { workspace }: Pick<ModelStage, "workspace">,
  layer: Layer,
  report: Report,
): Promise<Found[]> {
  const contents = await layer.open();
  const usable: Found[] = [];
  for (const id of await idsIn(layer)) {
    await workspace.pacer.pause();
    await report.tolerate(() => {
      const found = definitionIn(contents, id);
      if (found && withKnownBackend(found)) usable.push(found);
    });
  }
  return usable;
}
