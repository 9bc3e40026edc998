import type { PersonaContent } from "@po-profiles/persona-identity";
import type { CatalogEntry, ScopeName } from "@po-profiles/profile-config";
import type { Diagnostic, Fault, Problem } from "@po-profiles/profile-diagnostics";
import type { PersonaGrant } from "./grants.ts";
import type { PersonaSource } from "./persona.ts";

/** What one source has under a name, as plain values. */
export interface Offer {
  /** The name that lists show. In a collection it is the shortest one that fits this persona alone. */
  readonly name: string;
  /** Where it has a longer name that later additions cannot make ambiguous: its whole path in a collection. */
  readonly fullName?: string;
  readonly source: PersonaSource;
  /** Equal for two offers that are one folder or file, however they are reached. */
  readonly identity: string;
  /** What it says, or why it cannot be used. */
  readonly content: PersonaContent | Fault;
  /** It is unreadable or escapes, so it is passed over. Any other offer keeps its place, even a broken one. */
  readonly isIgnored?: boolean;
  /** The declaration of an explicit persona. */
  readonly entry?: CatalogEntry;
}

/** To `use` a persona, all of it is read and kept. To `check` it, nothing need be kept. To `skim` it, nor is its icon read. */
export type Reading = "use" | "check" | "skim";

export type Labels = Pick<PersonaContent["header"], "name" | "description">;

/** Something that a repository asks for, and the words that say that it awaits approval. */
export interface Asked {
  readonly grant: PersonaGrant;
  readonly problem: () => Problem;
}

/**
 * One place that personas come from. A source reads, and decides nothing. It reads each thing once, so that a
 * snapshot can keep it: once `names`, `survey`, and `labelsOf` and a `find` to use each name, have run, it touches no file again.
 */
export interface Source {
  readonly scope: ScopeName;
  readonly kind: PersonaSource["kind"];
  /** Found while it was opened. Errors fail every call, and warnings go with every answer. */
  readonly diagnostics?: readonly Diagnostic[];
  /** What it was not allowed to read. It could hold any name, so nothing can be selected until it is approved. */
  readonly blocked?: readonly Asked[];
  /** Every grant that its personas need, approved or not. */
  readonly asks?: () => readonly Asked[];
  /** The names that it may have, from listings alone where it can. */
  names(): Promise<Iterable<string>>;
  /**
   * What it has under a name, the best first. It throws a `ProfileError` where it cannot tell, as for an ambiguous
   * name or a collection that is not installed. No lower source is asked then.
   */
  find(name: string, reading: Reading): readonly Offer[] | Promise<readonly Offer[]>;
  /** Where the personas of a name lie, if it can tell that without reading them. */
  locate?(name: string): readonly string[];
  /** The display name and description of a name, if it can give them for less than `find`. Null where it has no such persona. */
  labelsOf?(name: string): Labels | null | Promise<Labels | null>;
  /** Warnings about what it passes over. `check` asks for a thorough survey, which may read more. */
  survey?(isThorough: boolean): Promise<readonly Diagnostic[]>;
}
