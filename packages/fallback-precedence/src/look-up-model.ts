import { approvalProblem, isUntrusted, type Selector, servesTenants } from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  didYouMean,
  failure,
  HINTS,
  type Problem,
  ProfileError,
  throwIfAny,
  type TraceEntry,
  warning,
} from "@po-profiles/profile-diagnostics";
import { type Found, idsIn, type Layer, type LayerContents, type ModelStage } from "./layer.ts";
import { BACKENDS, type ModelGrant, type ModelProfile } from "./model-profile.ts";

/** Only absence falls through: an error in a layer is the answer, and no lower layer is read. */
export async function lookUpModel(stage: ModelStage, id: string, selector: Selector): Promise<ModelProfile> {
  const { report } = stage.workspace;
  const { trace } = report;
  for (const [index, layer] of stage.layers.entries()) {
    const contents = await layer.open();
    report.add(contents.warnings);
    let found: Found | null = null;
    let profile: ModelProfile | null;
    try {
      found = definitionIn(contents, id);
      profile = found && admit(stage, layer, found, selector);
    } catch (thrown) {
      const isWaiting = thrown instanceof ProfileError && thrown.code === "approval-required";
      const reason = isWaiting ? "it awaits approval" : "only an absent id falls through to a lower layer";
      trace?.push(traced(id, layer, found, "failed", reason));
      throw thrown;
    }
    if (profile) {
      trace?.push(traced(id, layer, found, "won", "the highest layer that has the id"));
      trace?.push(...(await traceLower(stage.layers.slice(index + 1), id, layer)));
      return profile;
    }
    report.add(contents.nearMisses(id).map((near) => passedOver(near, id)));
    trace?.push(traced(id, layer, null, "skipped", layer.withheld ?? "it has no such id"));
  }
  throw failure("model-profile-not-found", await notFound(stage, id, selector));
}

/** Null only where the id is absent. Anything wrong with what may be its definition is thrown. */
export function definitionIn(contents: LayerContents, id: string): Found | null {
  // A file that cannot be read could be the override.
  const [unreadable] = contents.unreadable;
  if (unreadable) throw failure("model-profile-load", unreadable);
  const offers = contents.offersFor(id);
  for (const { errors } of offers) throwIfAny(errors);
  const [first, second] = offers;
  if (!first?.found || !second?.found) return first?.found ?? null;
  throw failure("model-profile-invalid", {
    ...second.found.locate(["id"]),
    message: `the same id is defined in ${first.found.file}`,
    hint: "keep one of the two, or change an id",
  });
}

export function withKnownBackend({ value, locate }: Found): ModelProfile {
  const backend = BACKENDS.find((known) => known === value.backend);
  if (backend) return Object.freeze({ ...value, backend });
  throw failure("unknown-backend", {
    ...locate(["backend"]),
    message: "the model profile has an unknown backend",
    hint: didYouMean(value.backend, BACKENDS) ?? 'use "anthropic", or "openai" for any compatible server',
  });
}

/** What a repository needs approved for this definition to be used, or null if it needs nothing. */
export function grantFor({ scope }: Layer, { value, file }: Found, selector?: Selector): ModelGrant | null {
  if (isUntrusted(scope)) return { kind: "model", file: file ?? "", definition: value };
  if (!selector || !isUntrusted(selector.scope) || servesTenants(scope)) return null;
  return { kind: "model-use", file: selector.place?.file ?? "", id: value.id };
}

export function awaitingApproval({ kind, file }: ModelGrant): Problem {
  const request =
    kind === "model"
      ? "the repository defines a model profile"
      : "the repository's persona chooses a model profile that is yours or built in";
  return approvalProblem(request, file ? { file } : {});
}

function admit(stage: ModelStage, layer: Layer, found: Found, selector: Selector): ModelProfile {
  const profile = withKnownBackend(found);
  const grant = grantFor(layer, found, selector);
  if (grant && !stage.isApproved(grant)) throw failure("approval-required", awaitingApproval(grant));
  return profile;
}

/** An override with a slip in its id would otherwise silently not apply. */
function passedOver({ locate }: Found, id: string): Diagnostic {
  return warning("model-profile-not-found", {
    ...locate(["id"]),
    message: "this file is passed over: its id is almost the one that is wanted",
    hint: `did you mean "${id}"?`,
  });
}

async function notFound(
  { layers, workspace }: ModelStage,
  id: string,
  { source, place, scope, remedy }: Selector,
): Promise<Problem> {
  const listable = servesTenants(scope) ? layers.filter((layer) => layer.scope === undefined) : layers;
  const known = workspace.report.maySuggest() ? await Promise.all(listable.map(idsIn)) : [];
  const suggestion = didYouMean(
    id,
    known.flatMap((ids) => [...ids]),
  );
  return {
    ...place,
    message: place
      ? `${source} names a model profile that no layer has`
      : `no layer has the model profile "${id}"`,
    hint: suggestion ?? remedy ?? layers.find(({ withheld }) => withheld)?.withheld ?? HINTS.listModels,
  };
}

/** Only an explanation looks below the winner, and what it finds there cannot change the answer. */
async function traceLower(lower: readonly Layer[], id: string, winner: Layer): Promise<TraceEntry[]> {
  const entries: TraceEntry[] = [];
  for (const layer of lower) {
    const contents = await layer.open();
    const reason =
      layer.name === winner.name ? "a deeper folder has it" : `the ${winner.name} layer is higher`;
    try {
      const found = definitionIn(contents, id);
      if (found) entries.push(traced(id, layer, found, "shadowed", reason));
    } catch (thrown) {
      asProfileError(thrown);
      entries.push(traced(id, layer, null, "skipped", "not reached, and it has an error"));
    }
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
