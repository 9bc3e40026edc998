// What our own adapters need beside the public API. It is no export of the root package.
export {
  connectionOf,
  noModelProfile,
  refuseUnsupported,
  timedOut,
  tokenLimitField,
} from "@po-profiles/fallback-precedence";
export { exampleIn } from "@po-profiles/prefill-library";
export { digestOf } from "@po-profiles/profile-confinement";
export {
  asProfileError,
  didYouMean,
  error,
  escapeBody,
  escapeLine,
  failAs,
  failure,
  formatDiagnostic,
  HINTS,
  orNull,
  type Problem,
  warning,
} from "@po-profiles/profile-diagnostics";
export { decodeText, isMapping } from "@po-profiles/profile-formats";
export { reviewGrants } from "./approval-methods.ts";
export { withCommandHint } from "./command-hints.ts";
export { searcher } from "@po-profiles/profile-discovery";
export { personaToPrint } from "./create-profile-runtime.ts";
