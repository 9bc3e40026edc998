import {
  decodeUtf8,
  positionsIn,
  type SchemaError,
  schemaProblems,
  type Validator,
} from "@po-profiles/profile-formats";
import type { ProfileDiagnosticCode } from "./diagnostic.ts";
import { ExampleFault } from "./fault.ts";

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

export function decode(bytes: Uint8Array, file: string): string {
  const text = decodeUtf8(bytes);
  if (text === null) throw new ExampleFault("text", "invalid-utf8", { file });
  return text;
}

/** Strict JSON, held to a schema. Throws `ExampleFault`. */
export function parseJson<T>(
  validator: Validator<T>,
  bytes: Uint8Array,
  category: Category,
  file: string,
): T {
  const text = decode(bytes, file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (thrown) {
    // The engine's message may quote the source, so only its position is taken, where it gives one.
    const offset = /JSON at position (\d+)/.exec(String(thrown))?.[1];
    throw new ExampleFault(
      category,
      "invalid-json",
      offset ? positionsIn(text, file, 1)(Number(offset)) : { file },
    );
  }
  const repeated = repeatedKeyOffset(text);
  if (repeated !== undefined)
    throw new ExampleFault(category, "duplicate-key", positionsIn(text, file, 1)(repeated));
  const fault = schemaFault(validator, value, category, file);
  if (fault) throw fault;
  return value as T;
}

export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function schemaFault(
  validator: Validator<unknown>,
  value: unknown,
  category: Category,
  file?: string,
): ExampleFault | null {
  if (validator(value)) return null;
  const [first] = (validator.errors ?? []).toSorted(
    (a, b) => CHECK_ORDER.indexOf(codeOf(a)) - CHECK_ORDER.indexOf(codeOf(b)),
  );
  const code = first ? codeOf(first) : "invalid-field";
  // Where the schema has a code of its own for a rule, that code's wording says more than the rule's.
  const [worded] =
    first && first.keyword !== "const" && !first.parentSchema?.["x-code"]
      ? schemaProblems({ errors: [first] })
      : [];
  const isIdentity = code === "invalid-id" || code === "reserved-id";
  return new ExampleFault(isIdentity ? "identity" : category, code, {
    file,
    message: worded?.message,
    hint: worded?.hint,
  });
}

function codeOf({ keyword, instancePath, parentSchema }: SchemaError): ProfileDiagnosticCode {
  if (keyword === "type" && instancePath === "") return "not-object";
  return (
    CHECK_ORDER.find((code) => code === parentSchema?.["x-code"]) ?? BY_KEYWORD[keyword] ?? "invalid-field"
  );
}

/** `JSON.parse` keeps the last of two equal keys without a word. The text is valid JSON by now, which makes them easy to find. */
function repeatedKeyOffset(text: string): number | undefined {
  const open: Set<unknown>[] = [];
  for (const { 0: token, 1: string = "", 2: colon, index } of text.matchAll(
    /("(?:[^"\\]|\\.)*")\s*(:)?|[{}]/g,
  )) {
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    else if (colon) {
      const key: unknown = JSON.parse(string);
      if (open.at(-1)?.has(key)) return index;
      open.at(-1)?.add(key);
    }
  }
  return undefined;
}
