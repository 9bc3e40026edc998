import { orThrow } from "@po-profiles/profile-diagnostics";
import {
  decodeUtf8,
  type Located,
  parseJson,
  type SchemaError,
  schemaProblems,
  type Validator,
} from "@po-profiles/profile-formats";
import { exampleFault, type ProfileDiagnosticCode } from "./diagnostic.ts";

export const MAX_JSON_BYTES = 8192;

// A document with several faults gets the code of the first of these.
const CHECK_ORDER: readonly ProfileDiagnosticCode[] = [
  "not-object",
  "unknown-field",
  "missing-field",
  "invalid-field",
  "unsupported-schema-version",
  "control-character",
  "blank-field",
  "invalid-id",
  "reserved-id",
];
const BY_KEYWORD: Readonly<Record<string, ProfileDiagnosticCode>> = {
  additionalProperties: "unknown-field",
  required: "missing-field",
  const: "unsupported-schema-version",
};

type Category = "manifest" | "configuration";

/** Throws `Fault`. */
export function decode(bytes: Uint8Array, file: string): string {
  const text = decodeUtf8(bytes);
  if (text === null) throw exampleFault("text/invalid-utf8", { file });
  return text;
}

/** A JSON file, held to its schema. Throws `Fault`. */
export function readJson<T>(validator: Validator<T>, bytes: Uint8Array, category: Category, file: string): T {
  const text = decode(bytes, file);
  const parsed = orThrow(
    () => parseJson(text, file),
    (fault) => exampleFault(`${category}/${fault.detail as "invalid-json" | "duplicate-key"}`, fault),
  );
  return checked(validator, parsed, category);
}

export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** A value that fits its schema. Throws the `Fault` that the format reports first. */
export function checked<T>(
  validator: Validator<T>,
  { value, locate }: Located<unknown>,
  category: Category,
  whole?: string,
): T {
  if (validator(value)) return value;
  const [first] = (validator.errors ?? []).toSorted(
    (a, b) => CHECK_ORDER.indexOf(codeOf(a)) - CHECK_ORDER.indexOf(codeOf(b)),
  );
  const code = first ? codeOf(first) : "invalid-field";
  const [problem] = schemaProblems({ errors: first && [first] }, locate, whole);
  // The usual remedy for an empty value is written for YAML.
  const hint = first?.data === null ? "give it a value" : problem?.hint;
  const isIdentity = code === "invalid-id" || code === "reserved-id";
  throw exampleFault(`${isIdentity ? "identity" : category}/${code}`, { ...problem, hint });
}

function codeOf({ keyword, instancePath, parentSchema }: SchemaError): ProfileDiagnosticCode {
  if (keyword === "type" && instancePath === "") return "not-object";
  return (
    CHECK_ORDER.find((code) => code === parentSchema?.["x-code"]) ?? BY_KEYWORD[keyword] ?? "invalid-field"
  );
}
