import type { Integration } from "@po-profiles/profile-config";

/** An entry's variables and secret binding. */
export interface EntryGrant {
  readonly kind: "entry";
  readonly file: string;
  readonly profile: string;
  readonly env: Readonly<Record<string, string>>;
  readonly integration: Integration | null;
}

/** Reading personas from a folder outside the repository. */
export interface FolderGrant {
  readonly kind: "folder";
  readonly file: string;
  /** The folder's real path. */
  readonly target: string;
}

/** Starting by default on a personal persona that can reach secrets. */
export interface DefaultGrant {
  readonly kind: "default";
  readonly file: string;
  readonly profile: string;
  readonly provider: string;
}

/** What a repository's `profiles.yaml` may ask for, and gets only once approved. */
export type PersonaGrant = EntryGrant | FolderGrant | DefaultGrant;
