export { DIAGNOSTIC_CODES, type DiagnosticCode } from "./codes.ts";
export { deepFreeze } from "./deep-freeze.ts";
export { type Diagnostic, error, type Place, type Problem, warning } from "./diagnostic.ts";
export { escapeBody, escapeLine } from "./escape-controls.ts";
export { formatDiagnostic, paintDiagnostic } from "./format-diagnostic.ts";
export { asProfileError, cancellation, failure, ProfileError, throwIfAny } from "./profile-error.ts";
export { Report, type Reported, type TraceEntry } from "./report.ts";
export { didYouMean, fold } from "./suggest.ts";
export {
  asFault,
  atTheEdge,
  attempt,
  attemptRead,
  concerning,
  failAs,
  Fault,
  type FaultReason,
  fileFault,
  orNull,
  orThrow,
  tooLarge,
} from "./fault.ts";
export { HINTS } from "./hints.ts";
export { once } from "./once.ts";
