import type { PreparedRequest } from "@po-profiles/model-client";
import { readDefaultModel } from "@po-profiles/profile-config";
import { type ApprovalMethods, approvalMethods } from "./approval-methods.ts";
import { freshCaller } from "./call.ts";
import { applyOptions, type RuntimeOptions } from "./options.ts";
import { prepare, type PrepareRequest, type PromptMethods, promptMethods } from "./prompt-methods.ts";
import { personaAlone, type ReadingMethods, readingMethods } from "./reading-methods.ts";
import type { ResolveRequest } from "./resolution.ts";
import { type SessionMethods, sessionMethods } from "./session-methods.ts";

export interface ProfileRuntime extends ReadingMethods, ApprovalMethods, SessionMethods, PromptMethods {}

/** Does no I/O. Throws `invalid-option` for a set that is not valid, even if a later one would replace it. */
export function createProfileRuntime(...optionSets: readonly (RuntimeOptions | undefined)[]): ProfileRuntime {
  const options = applyOptions(optionSets);
  const run = freshCaller(options);
  return {
    ...readingMethods(run),
    ...approvalMethods(run),
    ...sessionMethods(options),
    ...promptMethods(options, run),
  };
}

/** Like `inspectPersona`, for a caller that sends the text to a model. It refuses a text that awaits approval. */
export function personaToPrint(
  options: RuntimeOptions,
  request: ResolveRequest,
): ReturnType<ReadingMethods["inspectPersona"]> {
  return personaAlone(freshCaller(options), request, "print");
}

/** Like `prepare`, for the user's own command: their default model profile is the last resort. */
export function prepareForUser(options: RuntimeOptions, request: PrepareRequest): Promise<PreparedRequest> {
  return prepare(freshCaller(options), request, readDefaultModel);
}
