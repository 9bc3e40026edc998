import { modelLayers, type ModelStage } from "@po-profiles/fallback-precedence";
import type { PrefillStage } from "@po-profiles/prefill-library";
import { untilSettled } from "@po-profiles/profile-confinement";
import { openWorkspace } from "@po-profiles/profile-config";
import { cancellation, atTheEdge, Report } from "@po-profiles/profile-diagnostics";
import { assertArgument } from "@po-profiles/profile-formats";
import type { PersonaStage } from "@po-profiles/profile-discovery";
import { Approvals } from "@po-profiles/profile-trust";
import { isRequestShape } from "../generated/request.js";
import type { RuntimeOptions } from "./options.ts";
import type { ResolveRequest } from "./resolution.ts";

/** All that the stages are given for one call. Nothing is kept between calls, so each sees the files as they are. */
export interface Call extends PersonaStage, ModelStage, PrefillStage {
  readonly approvals: Approvals;
  readonly isApproved: Approvals["isApproved"];
}

/** Runs one call of the runtime. A failure carries the warnings that came before it, which often explain it. */
export async function withCall<Result>(
  options: RuntimeOptions,
  request: ResolveRequest,
  work: (call: Call) => Result | Promise<Result>,
  report: Report = new Report(),
): Promise<Result> {
  assertArgument(isRequestShape, request, "the request");
  if (request.signal?.aborted) throw cancellation();
  try {
    const result = await untilSettled(() => work(openCall(options, report.restart(), request.signal)));
    if (request.signal?.aborted) throw cancellation();
    return result;
  } catch (thrown) {
    throw atTheEdge(thrown).followedBy(report.diagnostics);
  }
}

function openCall(options: RuntimeOptions, report: Report, signal: AbortSignal | undefined): Call {
  const workspace = openWorkspace(options, report, signal);
  const approvals = new Approvals(workspace, options.trustRepository ?? false);
  const { voice, prefillRoot, models = {} } = options;
  return {
    workspace,
    approvals,
    isApproved: approvals.isApproved,
    voice,
    prefillRoot,
    layers: modelLayers(workspace, models),
  };
}
