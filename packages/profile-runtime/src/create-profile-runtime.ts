import { type ApprovalMethods, approvalMethods } from "./approval-methods.ts";
import { applyOptions, type RuntimeOptions } from "./options.ts";
import { type PromptMethods, promptMethods } from "./prompt-methods.ts";
import { type ReadingMethods, readingMethods } from "./reading-methods.ts";
import { type SessionMethods, sessionMethods } from "./session-methods.ts";

export interface ProfileRuntime extends ReadingMethods, ApprovalMethods, SessionMethods, PromptMethods {}

/** Does no I/O. Throws `invalid-option` for a set that is not valid, even if a later one would replace it. */
export function createProfileRuntime(...optionSets: readonly (RuntimeOptions | undefined)[]): ProfileRuntime {
  const options = applyOptions(optionSets);
  return {
    ...readingMethods(options),
    ...approvalMethods(options),
    ...sessionMethods(options),
    ...promptMethods(options),
  };
}
