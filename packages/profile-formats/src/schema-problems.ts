import { didYouMean, type Place, type Problem } from "@po-profiles/profile-diagnostics";

/** The part of an ajv error, compiled with `verbose`, that we read. */
export interface SchemaError {
  readonly keyword: string;
  readonly instancePath: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly propertyName?: string;
  /** The value at fault. It is looked at, and never quoted. */
  readonly data?: unknown;
  readonly parentSchema?: {
    readonly properties?: object;
    /** Finishes the sentence "<key> …" in place of the validator's wording. */
    readonly errorMessage?: string;
    readonly "x-hint"?: string;
    /** The code that a failure of this schema has in the prefill format. */
    readonly "x-code"?: string;
    /** Remedies for keys that people try and that we refuse on purpose. */
    readonly "x-refused"?: Readonly<Record<string, string>>;
  };
}

export interface Validator<T> {
  (value: unknown): value is T;
  readonly errors?: readonly SchemaError[] | null;
}

export type KeyPath = readonly string[];
export type Locate = (path: KeyPath, part?: "key" | "value") => Place;

export interface SchemaProblem extends Problem {
  readonly path: KeyPath;
}

/** The most problems that are reported for one document. */
export const MAX_PROBLEMS = 100;
// These only announce that a nested schema failed; the nested error says how.
const WRAPPERS = new Set(["if", "propertyNames"]);
const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping",
  array: "a list",
  string: "a string",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
};

/** Words the validator's last errors, one for each key at fault. */
export function schemaProblems(
  validator: Pick<Validator<unknown>, "errors">,
  locate: Locate = () => ({}),
  whole = "the document",
): SchemaProblem[] {
  const problems = new Map<string, SchemaProblem>();
  // A misspelt key also makes its proper spelling missing, so the misspelling goes first.
  const errors = (validator.errors ?? []).toSorted(
    (a, b) => Number(a.keyword === "required") - Number(b.keyword === "required"),
  );
  for (const schemaError of errors) {
    if (WRAPPERS.has(schemaError.keyword)) continue;
    const problem = describe(schemaError, locate, whole);
    const key = JSON.stringify(problem.path);
    if (!problems.has(key)) problems.set(key, problem);
    if (problems.size === MAX_PROBLEMS) break;
  }
  return [...problems.values()];
}

function describe(schemaError: SchemaError, locate: Locate, whole: string): SchemaProblem {
  const { keyword, instancePath, params, propertyName, parentSchema = {} } = schemaError;
  const path = instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const subject = path.length === 0 ? whole : nameKeys(path, schemaError.data === null);

  if (keyword === "additionalProperties") {
    const key = String(params["additionalProperty"]);
    const known = Object.keys(parentSchema.properties ?? {});
    const refused = new Map(Object.entries(parentSchema["x-refused"] ?? {}));
    return {
      ...locate([...path, key], "key"),
      path: [...path, key],
      message: `${subject} has an unknown key${isQuotable(key, true) ? ` "${key}"` : ""}`,
      hint: refused.get(key) ?? didYouMean(key, known) ?? `its keys are ${known.join(", ")}`,
    };
  }
  if (keyword === "required") {
    const key = String(params["missingProperty"]);
    return {
      ...locate(path),
      path: [...path, key],
      message: `${subject} has no "${key}"`,
      hint: `add "${key}"`,
    };
  }
  if (schemaError.data === null) {
    const hint =
      path.length === 0
        ? "write its keys, or remove it"
        : 'give it a value (in quotes if it is empty or starts with "#"), or remove the key';
    return {
      ...locate(path, "key"),
      path,
      message: `${subject} is empty, but ${parentSchema.errorMessage ?? defaultFault(schemaError)}`,
      hint,
    };
  }
  const fault = parentSchema.errorMessage ?? defaultFault(schemaError);
  const hint = quotesHint(schemaError) ?? parentSchema["x-hint"] ?? defaultHint(schemaError);
  if (propertyName === undefined) return { ...locate(path), path, message: `${subject} ${fault}`, hint };
  const keyPath = [...path, propertyName];
  return { ...locate(keyPath, "key"), path: keyPath, message: `a name in ${subject} ${fault}`, hint };
}

function defaultFault({ keyword, params }: SchemaError): string {
  if (keyword === "enum") return `must be one of ${String(params["allowedValues"]).replaceAll(",", ", ")}`;
  if (keyword === "minItems" || keyword === "minLength") return "must not be empty";
  if (keyword === "maxLength") return `must have at most ${String(params["limit"])} characters`;
  if ("comparison" in params) return `must be ${String(params["comparison"])} ${String(params["limit"])}`;
  if (keyword === "pattern") return "does not have the right form";
  if (keyword !== "type") return "is not valid";
  const types = String(params["type"]).split(",");
  return `must be ${types.flatMap((type) => TYPE_NAMES[type] ?? []).join(" or ")}`;
}

/** `"2"` and `"true"` look right to the person who typed them. */
function quotesHint({ keyword, params, data }: SchemaError): string | undefined {
  if (typeof data !== "string" || !["type", "enum", "const"].includes(keyword)) return undefined;
  const allowed = [params["allowedValues"] ?? params["allowedValue"] ?? []].flat();
  const wanted = keyword === "type" ? String(params["type"]) : allowed.map((value) => typeof value).join();
  if (/number|integer/.test(wanted) && /^-?(?:\d+|\d*\.\d+)$/.test(data))
    return "remove the quotes round the number";
  return wanted.includes("boolean") && /^(?:true|false)$/.test(data)
    ? "remove the quotes round it"
    : undefined;
}

function defaultHint({ keyword, params }: SchemaError): string | undefined {
  return keyword === "type" && /^string(?:,null)?$/.test(String(params["type"]))
    ? "put the value in quotes"
    : undefined;
}

/**
 * A pasted credential can end up in a key's place, so only keys that read as short names are repeated.
 * A stray key may be the tail of a value that had a comma in it, so that one must have no digit either.
 */
function isQuotable(key: string, isStray: boolean): boolean {
  return (
    key.length <= 32 && /^[\w .-]+$/.test(key) && !(isStray ? /^sk-|\d/ : /^sk-|\d[a-z].*\d[a-z]/i).test(key)
  );
}

function nameKeys(path: KeyPath, isLastStray: boolean): string {
  return path
    .map((key, index) => (isQuotable(key, isLastStray && index === path.length - 1) ? key : "…"))
    .join(".");
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
