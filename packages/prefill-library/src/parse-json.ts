import { parse, tokenize } from "@humanwhocodes/momoa";
import { decodeUtf8 } from "@po-profiles/profile-confinement";
import {
  type Place,
  type SchemaError,
  schemaProblems,
  type Validator,
} from "@po-profiles/profile-diagnostics";
import type { ProfileDiagnosticCode } from "./diagnostic.ts";
import { Fault } from "./fault.ts";

export const MOST_JSON_BYTES = 8192;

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
  if (text === null) throw new Fault("text", "invalid-utf8", { file });
  return text;
}

/** Strict JSON, held to a schema. Throws `Fault`. */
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
  } catch {
    throw new Fault(category, "invalid-json", { file, ...syntaxErrorPosition(text) });
  }
  const repeated = repeatedKey(text);
  if (repeated) throw new Fault(category, "duplicate-key", { file, ...repeated });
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
): Fault | null {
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
  return new Fault(isIdentity ? "identity" : category, code, {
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

/** `JSON.parse` keeps the last of two equal keys without a word, so the tokens are walked as well. */
function repeatedKey(text: string): Position | undefined {
  const open: Set<unknown>[] = [];
  const tokens = tokenize(text);
  for (const [index, { type, loc }] of tokens.entries()) {
    if (type === "LBrace") open.push(new Set());
    else if (type === "RBrace") open.pop();
    else if (tokens[index + 1]?.type === "Colon") {
      const key: unknown = JSON.parse(text.slice(loc.start.offset, loc.end.offset));
      if (open.at(-1)?.has(key)) return { line: loc.start.line, column: loc.start.column };
      open.at(-1)?.add(key);
    }
  }
  return undefined;
}

type Position = Pick<Place, "line" | "column">;

/** The engine's own message quotes the source, and gives no line. */
function syntaxErrorPosition(text: string): Position {
  try {
    parse(text);
    return {};
  } catch (thrown) {
    const { line, column } = thrown as Position;
    return { line, column };
  }
}
