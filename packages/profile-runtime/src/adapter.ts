// What our own adapters need beside the public API. It is no export of the root package.

// Failing and printing.
export {
  asProfileError,
  attempt,
  concerning,
  didYouMean,
  error,
  escapeBody,
  escapeLine,
  failAs,
  failure,
  Fault,
  formatDiagnostic,
  orNull,
  paintDiagnostic,
  type Problem,
  warning,
} from "@po-profiles/profile-diagnostics";
export { withCommandHint } from "./command-hints.ts";

// Files and text that the user hands to an adapter.
export { processHome, scopesBelow } from "@po-profiles/profile-config";
export { digestOf, isInside, readNamedFile, readTextFile, realDisk } from "@po-profiles/profile-confinement";
export { decodeText, decodeUtf8, isMapping } from "@po-profiles/profile-formats";

// The rules for calling a model, for an adapter whose host makes the call.
export {
  connectionOf,
  noModelProfile,
  refuseUnsupported,
  timedOut,
  tokenLimitField,
} from "@po-profiles/fallback-precedence";

// What the command and the Pi extension do with personas, examples and grants.
export { passingCopy } from "@po-profiles/persona-identity";
export { exampleIn, MAX_BODY_BYTES } from "@po-profiles/prefill-library";
export { searcher } from "@po-profiles/profile-discovery";
export { reviewGrants } from "./approval-methods.ts";
export { personaToPrint, prepareForUser } from "./create-profile-runtime.ts";

// With these, profile-authoring checks options and selects a persona as a runtime does.
export { freshCaller } from "./call.ts";
export { applyOptions } from "./options.ts";

/** The watcher, which only a call that watches should pay for. */
export function loadWatcher(): Promise<typeof import("@po-profiles/profile-watch")> {
  return import("@po-profiles/profile-watch");
}
