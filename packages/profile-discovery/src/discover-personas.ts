import { type WorkspaceOptions, withWorkspace } from "@po-profiles/profile-config";
import type { Reported } from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "./grants.ts";
import { listPersonas, type PersonaList } from "./list-personas.ts";
import { type PersonaOptions, personaSources, type PersonaStage } from "./open-personas.ts";
import type { Persona } from "./persona.ts";
import { selectPersona } from "./select-persona.ts";

export interface DiscoveryOptions extends WorkspaceOptions, PersonaOptions {
  /** Answers for what a repository asks for. Default: nothing is approved. */
  readonly isApproved?: IsApproved | undefined;
}

/** Every persona that these options reach, each name with its winner. Rejects with `ProfileError`. */
export function discoverPersonas(options: DiscoveryOptions = {}): Promise<Reported<PersonaList>> {
  return withStage(options, listPersonas);
}

/** The persona that `profile` names, else the environment or a default. Rejects with `ProfileError`. */
export function resolvePersona(
  options: DiscoveryOptions & { readonly profile?: string | null | undefined } = {},
): Promise<Reported<Persona | null>> {
  return withStage(
    options,
    async (stage) => (await selectPersona(stage, options.profile, "run"))?.persona ?? null,
  );
}

function withStage<T>(
  options: DiscoveryOptions,
  work: (stage: PersonaStage) => Promise<T>,
): Promise<Reported<T>> {
  const { isApproved = () => false } = options;
  return withWorkspace(options, (workspace) =>
    work({ workspace, isApproved, personas: personaSources(workspace, { ...options, isApproved }) }),
  );
}
