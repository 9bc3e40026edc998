import { digestOf } from "@po-profiles/profile-confinement";
import type { TraceEntry } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The variables through which a session speaks to the processes that it starts. */
export interface VariableNames {
  readonly prefix: string;
  readonly profile: string;
  readonly personaFile: string;
  readonly record: string;
}

/** What a session tells its children, so that they do not take its profile's variables for the caller's own. */
export interface SessionRecord {
  /** Null is an explicit "no persona", which a child keeps instead of starting on a default. */
  readonly profile?: string | null;
  /** The digest of each value that the profile supplied, by variable name. */
  readonly supplied: Readonly<Record<string, string>>;
}

export function variableNames(appName: string): VariableNames {
  const prefix = `${appName.toUpperCase().replaceAll("-", "_")}_`;
  return {
    prefix,
    profile: `${prefix}PROFILE`,
    personaFile: `${prefix}PERSONA_FILE`,
    record: `${prefix}PROFILE_RECORD`,
  };
}

/** An exported variable's value. Names such as `toString` are ordinary, and the empty string counts. */
export function variable(env: Environment, name: string): string | undefined {
  const own = spellingIn(env, name);
  const value = Object.hasOwn(env, own) ? env[own] : undefined;
  return typeof value === "string" ? value : undefined;
}

/** What tells one variable from another. On Windows `Tone` and `TONE` are one, though a copy of `process.env` forgets that. */
export function variableKey(name: string): string {
  return process.platform === "win32" ? name.toUpperCase() : name;
}

/** The name under which an environment holds a variable, or the given one if it holds none. */
export function spellingIn(env: Environment, name: string): string {
  if (process.platform !== "win32") return name;
  const key = variableKey(name);
  return Object.keys(env).find((own) => variableKey(own) === key && env[own] !== undefined) ?? name;
}

export function formatRecord(
  profile: SessionRecord["profile"],
  supplied: Readonly<Record<string, string>>,
): string {
  const digests = Object.entries(supplied).map(([name, value]) => [name, shortDigest(value)] as const);
  return JSON.stringify({ profile, supplied: Object.fromEntries(digests) } satisfies SessionRecord);
}

function readRecord(env: Environment, names: VariableNames): Record<string, unknown> {
  try {
    const record: unknown = JSON.parse(variable(env, names.record) ?? "{}");
    return isMapping(record) ? record : {};
  } catch {
    // No session wrote this, so no variable is known to be a profile's.
    return {};
  }
}

/** The variables that a session's profile supplied and that nobody has changed since. */
export function suppliedNames(env: Environment, names: VariableNames): string[] {
  const { supplied } = readRecord(env, names);
  if (!isMapping(supplied)) return [];
  return Object.keys(supplied).filter((name) => {
    const value = variable(env, name);
    return value !== undefined && shortDigest(value) === supplied[name];
  });
}

/** The environment without what a profile supplied. Selection and credentials read this one. */
export function callerEnvironment(env: Environment, names: VariableNames): Environment {
  const supplied = new Set(suppliedNames(env, names).map(variableKey));
  if (supplied.size === 0) return env;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !supplied.has(variableKey(name))));
}

/** The persona that the environment selects: a name, null for an explicit none, or undefined. */
export function inheritedProfile(env: Environment, names: VariableNames): string | null | undefined {
  return variable(env, names.profile) || (readRecord(env, names)["profile"] === null ? null : undefined);
}

/** A persona's variable applies only where the caller has not exported one of that name. */
export function isExported(caller: Environment, name: string): boolean {
  return variable(caller, name) !== undefined;
}

/** Which of a persona's variables would apply, and which the caller's own values keep. It holds no value. */
export function traceEnvironment(
  caller: Environment,
  { env, source }: { readonly env: Environment; readonly source: { readonly scope: string } },
): TraceEntry[] {
  return Object.keys(env).map((name) => ({
    stage: "env",
    kind: "candidate",
    outcome: isExported(caller, name) ? "shadowed" : "won",
    name,
    source: `${source.scope} entry`,
    path: null,
    reason: isExported(caller, name) ? "the caller's value is kept" : "the caller has not exported it",
  }));
}

function shortDigest(value: string): string {
  return digestOf(value).slice(0, 16);
}
