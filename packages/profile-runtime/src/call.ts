import { modelLayers, type ModelStage } from "@po-profiles/fallback-precedence";
import { exampleSources, type PrefillStage } from "@po-profiles/prefill-library";
import { openPlaces, type Places, type Workspace } from "@po-profiles/profile-config";
import { settleCall } from "@po-profiles/profile-confinement";
import { cancellation, Report } from "@po-profiles/profile-diagnostics";
import { personaSources, type PersonaStage, type PersonaWiring } from "@po-profiles/profile-discovery";
import { assertArgument } from "@po-profiles/profile-formats";
import { Approvals } from "@po-profiles/profile-trust";
import { isRequestShape } from "../generated/request.js";
import type { RuntimeOptions } from "./options.ts";
import type { ResolveRequest } from "./resolution.ts";

/** All that the stages are given for one call. */
export interface Call extends PersonaStage, ModelStage, PrefillStage {
  readonly workspace: Workspace;
  readonly approvals: Approvals;
  readonly isApproved: Approvals["isApproved"];
}

/** The sources of every stage. A runtime opens them for each call, and a snapshot keeps them. */
export interface Sources extends Omit<Call, "workspace"> {
  readonly places: Places;
}

/** Runs one call. A failure carries the warnings that came before it, which often explain it. */
export type Caller = <Result>(
  request: ResolveRequest,
  work: (call: Call) => Result | Promise<Result>,
  report?: Report,
) => Promise<Result>;

/** An application's sources that a snapshot has fetched already. They are not fetched again. */
interface HeldSources {
  readonly personas?: PersonaWiring["held"];
  readonly examples?: Sources["examples"] | undefined;
}

// Its code is loaded only where a scope has a collections.yaml.
const collections: PersonaWiring["collections"] = async (...parameters) =>
  (await import("@po-profiles/persona-collections")).collectionSource(...parameters);

/** Nothing is read until a stage asks for it. */
export function openSources(options: RuntimeOptions, places: Places, held: HeldSources = {}): Sources {
  const { personas, voice, models = {}, trustRepository = false } = options;
  const approvals = new Approvals(places, trustRepository);
  const { isApproved } = approvals;
  return {
    places,
    approvals,
    isApproved,
    personas: personaSources(places, { personas, voice, isApproved, collections, held: held.personas }),
    layers: modelLayers(places, models),
    examples: exampleSources(places, options, held.examples),
  };
}

export function callerOver(open: (signal: AbortSignal | undefined) => Sources): Caller {
  return (request, work, report = new Report()) =>
    settleCall(report, async () => {
      assertArgument(isRequestShape, request, "the request");
      const { signal } = request;
      if (signal?.aborted) throw cancellation();
      const sources = open(signal);
      const result = await work({ ...sources, workspace: { ...sources.places, report } });
      if (signal?.aborted) throw cancellation();
      return result;
    });
}

/** Keeps nothing between calls, so that each sees the files as they are. */
export function freshCaller(options: RuntimeOptions): Caller {
  return callerOver((signal) => openSources(options, openPlaces(options, signal)));
}
