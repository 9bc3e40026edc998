import {
  callerEnvironment,
  type Environment,
  formatRecord,
  isExported,
  suppliedNames,
  type VariableNames,
} from "@po-profiles/profile-config";
import type { Persona } from "@po-profiles/profile-discovery";

/** New values by name. Undefined removes the variable. */
export type EnvironmentChanges = ReadonlyMap<string, string | undefined>;

export interface Activation {
  readonly persona: Pick<Persona, "selector" | "env"> | null;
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
    [names.profile, persona?.selector],
    [names.personaFile, personaFile ?? undefined],
    [
      names.record,
      formatRecord(persona?.selector ?? (isExplicitNone ? null : undefined), Object.fromEntries(supplied)),
    ],
  ]);
}
