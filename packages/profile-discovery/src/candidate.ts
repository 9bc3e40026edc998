import type { CatalogEntry } from "@po-profiles/profile-config";
import type { Folder } from "@po-profiles/profile-confinement";
import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import {
  orFault,
  type PersonaContent,
  PersonaFault,
  personaFilesIn,
  type PersonaFolder,
  readPersonaFolder,
} from "@po-profiles/persona-identity";
import type { PersonaSource } from "./persona.ts";

/** What a scope's folders hold, by real path, so that many names for one folder share one text. */
export type Contents = Map<string, PersonaContent | PersonaFault>;

/** A folder that may give a name its persona. Nothing is listed or read until it is asked for, and then once. */
export class Candidate {
  readonly name: string;
  readonly source: PersonaSource;
  /** The declaration of an explicit candidate. */
  readonly entry: CatalogEntry | null;
  /** Gives null where the path is no folder at all, and throws `Fault`. */
  readonly open: () => Folder | null;
  #listing: PersonaFolder | PersonaFault | null | undefined;
  readonly #contents: Contents;

  constructor(
    name: string,
    source: PersonaSource,
    entry: CatalogEntry | null,
    open: () => Folder | null,
    contents: Contents,
  ) {
    this.#contents = contents;
    this.name = name;
    this.source = source;
    this.entry = entry;
    this.open = open;
  }

  /** Null where the folder holds no persona file, which makes it no persona. */
  get listing(): PersonaFolder | PersonaFault | null {
    if (this.#listing === undefined) this.#listing = this.#list();
    return this.#listing;
  }

  get content(): PersonaContent | PersonaFault | null {
    const { listing } = this;
    if (listing === null || listing instanceof PersonaFault) return listing;
    const content = this.#contents.get(listing.folder.realPath) ?? orFault(() => readPersonaFolder(listing));
    this.#contents.set(listing.folder.realPath, content);
    return content;
  }

  /** Lets go of the text, so that judging many personas needs the memory of one. */
  release(): void {
    if (this.#listing && !(this.#listing instanceof PersonaFault))
      this.#contents.delete(this.#listing.folder.realPath);
  }

  #list(): PersonaFolder | PersonaFault | null {
    const { path } = this.source;
    const listing = attempt(() => {
      const folder = this.open()?.confined();
      const entries = folder?.list() ?? [];
      const files = personaFilesIn(entries);
      return folder && files.length > 0 ? { folder, path, entries, files } : null;
    });
    if (!(listing instanceof Fault)) return listing;
    const isOutside = listing.reason === "outside";
    return new PersonaFault("unreadable", {
      file: path,
      message: isOutside ? "the folder leads outside its root" : `the folder ${listing.message}`,
      hint: isOutside ? "declare the target's folder as a root" : listing.hint,
    });
  }
}
