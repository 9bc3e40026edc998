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

/** Starting by default on a personal persona that has variables, a model profile or secrets. */
export interface DefaultGrant {
  readonly kind: "default";
  readonly file: string;
  readonly profile: string;
  /** Set where the persona can reach secrets. */
  readonly provider?: string | undefined;
}

/** Taking the name of a personal persona that has tool limits or a model profile. */
export interface HideGrant {
  readonly kind: "hide";
  readonly file: string;
  readonly profile: string;
}

/** Giving its text to a personal persona that extends it. */
export interface ExtendGrant {
  readonly kind: "extend";
  readonly file: string;
  /** The repository's persona. */
  readonly profile: string;
}

/** Reading what was fetched from a git URL. */
export interface CollectionGrant {
  readonly kind: "collection";
  readonly file: string;
  readonly url: string;
}

/** What a repository's personas may ask for, and get only once it is approved. */
export type PersonaGrant =
  | EntryGrant
  | FolderGrant
  | DefaultGrant
  | HideGrant
  | ExtendGrant
  | CollectionGrant;

export type IsApproved = (grant: PersonaGrant) => boolean;
