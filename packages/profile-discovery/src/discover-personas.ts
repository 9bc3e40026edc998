import { type WorkspaceOptions, withWorkspace } from "@po-profiles/profile-config";
import type { Reported } from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "./grants.ts";
import { listPersonas, type PersonaList } from "./list-personas.ts";
import { type PersonaOptions, personaSources } from "./open-personas.ts";

export interface DiscoveryOptions extends WorkspaceOptions, PersonaOptions {
  /** Answers for what a repository asks for. Default: nothing is approved. */
  readonly isApproved?: IsApproved | undefined;
}

/** Every persona that these options reach, each name with its winner. Rejects with `ProfileError`. */
export function discoverPersonas(options: DiscoveryOptions = {}): Promise<Reported<PersonaList>> {
  const { isApproved = () => false } = options;
  return withWorkspace(options, (workspace) =>
    listPersonas({ workspace, isApproved, personas: personaSources(workspace, { ...options, isApproved }) }),
  );
}
