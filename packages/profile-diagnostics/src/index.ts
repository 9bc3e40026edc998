export { DIAGNOSTIC_CODES, type DiagnosticCode } from "./codes.ts";
export { deepFreeze } from "./deep-freeze.ts";
export { type Diagnostic, error, type Place, type Problem, warning } from "./diagnostic.ts";
export { escapeBody, escapeLine } from "./escape-controls.ts";
export { formatDiagnostic } from "./format-diagnostic.ts";
export { asProfileError, cancellation, failure, ProfileError, throwIfAny } from "./profile-error.ts";
export { Report, type TraceEntry } from "./report.ts";
export {
  type KeyPath,
  type Locate,
  MOST_PROBLEMS,
  type SchemaError,
  schemaProblems,
  type Validator,
} from "./schema-problems.ts";
export { select, type Selector } from "./select.ts";
export { didYouMean, fold } from "./suggest.ts";
export { type Located, parseYaml, parseYamlAs } from "./yaml/parse-yaml.ts";
export { isMapping } from "./yaml/is-mapping.ts";
export { assertArgument } from "./assert-argument.ts";
export { positionsIn } from "./positions-in.ts";
