import {
  callerEnvironment,
  type Environment,
  formatRecord,
  suppliedNames,
  variable,
  type VariableNames,
} from "@po-profiles/profile-config";
import type { TraceEntry } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";

/** New values by name. Undefined removes the variable. */
export type EnvironmentChanges = ReadonlyMap<string, string | undefined>;

export interface Activation {
  readonly persona: Pick<Persona, "name" | "env"> | null;
  readonly personaFile: string | null;
  /** Having no persona was chosen, rather than the result of nothing naming one. */
  readonly isExplicitNone: boolean;
}

/**
 * What activating a persona changes. The record in the environment says what the last profile supplied, so
 * a switch and a nested run are the same case: those variables go, unless they have changed since.
 */
export function planEnvironment(
  env: Environment,
  names: VariableNames,
  activation: Activation,
): EnvironmentChanges {
  const { persona, personaFile, isExplicitNone } = activation;
  const caller = callerEnvironment(env, names);
  const supplied = Object.entries(persona?.env ?? {}).filter(([name]) => !isExported(caller, name));
  return new Map<string, string | undefined>([
    ...suppliedNames(env, names).map((name) => [name, undefined] as const),
    ...supplied,
    [names.profile, persona?.name],
    [names.personaFile, personaFile ?? undefined],
    [
      names.record,
      formatRecord(persona?.name ?? (isExplicitNone ? null : undefined), Object.fromEntries(supplied)),
    ],
  ]);
}

/** Which of a persona's variables would apply, and which the caller's own values keep. It holds no value. */
export function traceEnvironment(caller: Environment, { env, source }: Persona): TraceEntry[] {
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

function isExported(caller: Environment, name: string): boolean {
  return variable(caller, name) !== undefined;
}
