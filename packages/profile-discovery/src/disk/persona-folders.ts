import {
  isUnreadable,
  listPersonaFolder,
  type PersonaContent,
  type PersonaFolder,
  readPersonaFolder,
  readProfileHeader,
} from "@po-profiles/persona-identity";
import type { Keep } from "@po-profiles/profile-config";
import type { Folder } from "@po-profiles/profile-confinement";
import { attemptRead, Fault, fileFault, orNull } from "@po-profiles/profile-diagnostics";
import type { Labels, Offer, Reading } from "../source.ts";

/** Null where the folder holds no persona file, which makes it no persona. */
export type Listing = PersonaFolder | Fault | null;

/** Lists and reads persona folders, each once, so that many names for one folder share one text. */
export class PersonaFolders {
  readonly #keep: Keep;
  readonly #listings = new Map<string, Listing>();
  readonly #contents = new Map<string, PersonaContent | Fault>();
  readonly #labels = new Map<PersonaFolder, Labels>();

  constructor(keep: Keep) {
    this.#keep = keep;
  }

  /** `open` gives null where the path is no folder at all. */
  list(path: string, open: () => Folder | null): Listing {
    const known = this.#listings.get(path);
    if (known !== undefined) return known;
    const listed = attemptRead(() => {
      const folder = open();
      return folder && listPersonaFolder(folder, path);
    });
    const listing =
      listed instanceof Fault ? withEscapeRemedy(listed.about("the folder", { file: path })) : listed;
    this.#listings.set(path, listing);
    return listing;
  }

  read(listing: PersonaFolder | Fault, reading: Reading): Pick<Offer, "identity" | "content" | "isIgnored"> {
    if (listing instanceof Fault) return { identity: listing.file ?? "", content: listing, isIgnored: true };
    const identity = listing.folder.realPath;
    const content = this.#contents.get(identity) ?? this.#parse(listing, reading);
    if (reading === "use") this.#contents.set(identity, content);
    return { identity, content, isIgnored: content instanceof Fault && isUnreadable(content) };
  }

  /** It reads `profile.md` alone. */
  labelsOf(listing: PersonaFolder): Labels {
    const content = this.#contents.get(listing.folder.realPath);
    return content && !(content instanceof Fault)
      ? content.header
      : (this.#labels.get(listing) ?? this.#readLabels(listing));
  }

  #readLabels(listing: PersonaFolder): Labels {
    const labels = orNull(() => readProfileHeader(listing)) ?? {};
    this.#labels.set(listing, labels);
    return labels;
  }

  #parse(listing: PersonaFolder, reading: Reading): PersonaContent | Fault {
    const content = attemptRead(() =>
      this.#keep(
        listing.path,
        () => readPersonaFolder(listing, reading !== "skim"),
        ({ doubt }) => doubt,
      ),
    );
    return content instanceof Fault && isUnreadable(content) ? withEscapeRemedy(content) : content;
  }
}

export function isPersona(listing: Listing): listing is PersonaFolder {
  return listing !== null && !(listing instanceof Fault);
}

/** A persona that lies elsewhere can be reached as a root, unless its scope has named a better way. */
export function withEscapeRemedy(fault: Fault): Fault {
  if (fault.hint !== fileFault("outside").hint) return fault;
  return fault.with({ hint: "declare the target's folder as a root, or put a copy in the link's place" });
}
