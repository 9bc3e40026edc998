// What our own adapters need beside the public API. It is no export of the root package.
export {
  connectionOf,
  noModelProfile,
  refuseUnsupported,
  timedOut,
  tokenLimitField,
} from "@po-profiles/fallback-precedence";
export { exampleIn, MAX_BODY_BYTES } from "@po-profiles/prefill-library";
export { processHome, scopesBelow } from "@po-profiles/profile-config";
export { digestOf, isInside, readNamedFile, readTextFile, realDisk } from "@po-profiles/profile-confinement";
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
  formatDiagnostic,
  Fault,
  HINTS,
  orNull,
  paintDiagnostic,
  type Problem,
  warning,
} from "@po-profiles/profile-diagnostics";
export { decodeText, decodeUtf8, isMapping } from "@po-profiles/profile-formats";
export { reviewGrants } from "./approval-methods.ts";
export { withCommandHint } from "./command-hints.ts";
export { searcher } from "@po-profiles/profile-discovery";
export { personaToPrint } from "./create-profile-runtime.ts";
export { freshCaller } from "./call.ts";
export { applyOptions } from "./options.ts";

/** The watcher, which only a call that watches should pay for. */
export function loadWatcher(): Promise<typeof import("@po-profiles/profile-watch")> {
  return import("@po-profiles/profile-watch");
}
