import type { VoiceSettings, Workspace } from "@po-profiles/profile-config";
import type { PersonaGrant } from "./grants.ts";

/** What the persona stage is given for one call. */
export interface PersonaStage {
  readonly workspace: Workspace;
  readonly isApproved: (grant: PersonaGrant) => boolean;
  /** Stands in for the voice of `config.yaml`. */
  readonly voice?: VoiceSettings | null;
}
