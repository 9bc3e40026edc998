import { approvalProblem } from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  didYouMean,
  failure,
  warning,
  type Problem,
  ProfileError,
  select,
  type Selector,
  type TraceEntry,
} from "@po-profiles/profile-diagnostics";
import type { Found, Layer } from "./layer.ts";
import type { ModelStage } from "./model-layers.ts";
import { BACKENDS, type ModelProfile } from "./model-profile.ts";

/** The model stage: the first selector that is set names the id. Null where none does. */
export async function selectModel(
  stage: ModelStage,
  selectors: readonly Selector[],
): Promise<ModelProfile | null> {
  const selector = select("model", selectors, stage.workspace.report);
  return typeof selector?.name === "string" ? lookUpModel(stage, selector.name, selector) : null;
}

/** The overlay. Only absence falls through: an error in a layer is the answer, and no lower layer is read. */
export async function lookUpModel(stage: ModelStage, id: string, selector: Selector): Promise<ModelProfile> {
  const { report } = stage.workspace;
  const { trace } = report;
  for (const [index, layer] of stage.layers.entries()) {
    let found: Found | null = null;
    try {
      const contents = await layer.open();
      found = contents.find(id);
      const profile = found && admit(stage, layer, found);
      if (!profile) {
        const near = contents.nearMiss(id);
        if (near) report.add([nearMissWarning(near, id)]);
        trace?.push(traced(id, layer, null, "skipped", "it has no such id"));
        continue;
      }
      trace?.push(traced(id, layer, found, "won", "the highest layer that has the id"));
      trace?.push(...(await traceLower(stage.layers.slice(index + 1), id, layer)));
      return profile;
    } catch (thrown) {
      trace?.push(traced(id, layer, found, "failed", "only an absent id falls through to a lower layer"));
      throw thrown;
    }
  }
  throw failure("model-profile-not-found", await notFound(stage, id, selector));
}

function nearMissWarning({ locate }: Found, stem: string): Diagnostic {
  const message =
    "this file is passed over: its name is the id that is wanted, but its id is spelled otherwise";
  return warning("model-profile-not-found", { ...locate(["id"]), message, hint: `did you mean "${stem}"?` });
}

function admit(stage: ModelStage, layer: Layer, found: Found): ModelProfile {
  const profile = withKnownBackend(found);
  const unapproved = unapprovedModel(stage, layer, found);
  if (unapproved) throw failure("approval-required", unapproved);
  return profile;
}

export function withKnownBackend({ value, locate }: Found): ModelProfile {
  const backend = BACKENDS.find((known) => known === value.backend);
  if (backend) return Object.freeze({ ...value, backend });
  const hint =
    didYouMean(value.backend, BACKENDS) ?? 'use "anthropic", or "openai" for any compatible server';
  throw failure("unknown-backend", {
    ...locate(["backend"]),
    message: "the model profile has an unknown backend",
    hint,
  });
}

export function unapprovedModel(stage: ModelStage, layer: Layer, { value, file }: Found): Problem | null {
  if (!layer.isRepository || file === null || stage.isApproved({ kind: "model", file, definition: value }))
    return null;
  return approvalProblem("the repository defines a model profile", { file });
}

async function notFound({ layers }: ModelStage, id: string, { source, place }: Selector): Promise<Problem> {
  const known = (await Promise.all(layers.map((layer) => layer.open()))).flatMap((contents) =>
    contents.ids(),
  );
  return {
    ...place,
    message: place
      ? `${source} names a model profile that no layer has`
      : `no layer has the model profile "${id}"`,
    hint: didYouMean(id, known) ?? '"po-profiles models list" shows the model profiles',
  };
}

/** Only an explanation looks below the winner, and what it finds there cannot change the answer. */
async function traceLower(lower: readonly Layer[], id: string, winner: Layer): Promise<TraceEntry[]> {
  const entries: TraceEntry[] = [];
  for (const layer of lower) {
    const found = await layer
      .open()
      .then((contents) => contents.find(id))
      .catch(asProfileError);
    if (found instanceof ProfileError)
      entries.push(traced(id, layer, null, "skipped", "not reached, and it has an error"));
    else if (found) entries.push(traced(id, layer, found, "shadowed", `the ${winner.name} layer is higher`));
  }
  return entries;
}

function traced(
  id: string,
  layer: Layer,
  found: Found | null,
  outcome: TraceEntry["outcome"],
  reason: string,
): TraceEntry {
  return {
    stage: "model",
    kind: "candidate",
    outcome,
    name: id,
    source: `${layer.name} layer`,
    path: found?.file ?? layer.path,
    reason,
  };
}
