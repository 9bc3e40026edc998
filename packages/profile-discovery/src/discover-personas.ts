import { type StageOptions, withStage, type Workspace } from "@po-profiles/profile-config";
import type { Reported } from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "./grants.ts";
import { listPersonas, type PersonaList } from "./list-personas.ts";
import { type PersonaOptions, personaSources, type PersonaStage } from "./open-personas.ts";
import { type SelectedPersona, selectPersona } from "./select-persona.ts";

export interface DiscoveryOptions extends StageOptions<PersonaStage>, PersonaOptions {
  /** Answers for what a repository asks for. Default: nothing is approved. */
  readonly isApproved?: IsApproved | undefined;
}

/** Every persona that these options reach, each name with its winner. Rejects with `ProfileError`. */
export function discoverPersonas(options: DiscoveryOptions = {}): Promise<Reported<PersonaList>> {
  return withStage(options, (workspace) => openStage(workspace, options), listPersonas);
}

/** The persona that `profile` names, else the environment or a default. Rejects with `ProfileError`. */
export function resolvePersona(
  options: DiscoveryOptions & { readonly profile?: string | null | undefined } = {},
): Promise<Reported<SelectedPersona | null>> {
  return withStage(
    options,
    (workspace) => openStage(workspace, options),
    (stage) => selectPersona(stage, options.profile, "run"),
  );
}

function openStage(workspace: Workspace, options: DiscoveryOptions): PersonaStage {
  const { isApproved = () => false } = options;
  return { workspace, isApproved, personas: personaSources(workspace, { ...options, isApproved }) };
}
