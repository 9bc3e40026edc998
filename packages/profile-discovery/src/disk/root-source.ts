import { basename } from "node:path";
import { hasHeader, isExactSpelling, PERSONA_FILES, personaFilesIn } from "@po-profiles/persona-identity";
import type { ScopeName } from "@po-profiles/profile-config";
import { childPath, type DirectoryEntry, type Folder, type Pacer } from "@po-profiles/profile-confinement";
import { attemptRead, Fault, once, orThrow, type ProfileError } from "@po-profiles/profile-diagnostics";
import type { Offer, Source } from "../source.ts";
import { isPersona, type Listing, type PersonaFolders } from "./persona-folders.ts";

export const MAX_CHILDREN = 100_000;

// A call asks for a name or a few, and looking each up is cheaper than listing all the others.
const MAX_LOOK_UPS = 8;
// A name that no file system takes for another one, except by letter case.
const PLAIN_NAME = /^[\w-]+$/;
// What a write of ours that was cut short leaves behind.
const STAGED = /^\..*\.tmp$/;

interface RootListing {
  readonly entries: readonly DirectoryEntry[];
  /** Persona files directly in the root. */
  readonly ownFiles: readonly DirectoryEntry[];
  readonly children: readonly RootChild[];
  /** The root is one persona, so its children are none. */
  readonly isOnePersona: boolean;
}

/** A folder that may be a persona. */
export interface RootChild {
  readonly name: string;
  readonly path: string;
  /** Null where it is no folder at all. Throws `Fault`. */
  readonly open: () => Folder | null;
}

/** A folder that is one persona, or whose direct children are. It is listed only when that is needed. */
export class Root {
  /** What messages call it. */
  readonly path: string;
  readonly #folder: Folder;
  readonly #folders: PersonaFolders;
  readonly #entries: () => readonly DirectoryEntry[];
  #listing: RootListing | undefined;

  constructor(path: string, folder: Folder, folders: PersonaFolders, refuse: (fault: Fault) => ProfileError) {
    this.path = path;
    this.#folder = folder.confined();
    this.#folders = folders;
    this.#entries = once(() => orThrow(() => listRoot(this.#folder), refuse));
  }

  get listing(): RootListing {
    return (this.#listing ??= this.#sortOut(this.#entries()));
  }

  /** Lists it in a slice of its own, since that takes long where it is large. */
  async listApart(pacer: Pacer): Promise<void> {
    await pacer.pause();
    this.#entries();
    await pacer.pause();
  }

  get candidates(): readonly RootChild[] {
    const { isOnePersona, children } = this.listing;
    if (isOnePersona) return [{ name: this.#ownName, path: this.path, open: () => this.#folder }];
    return children;
  }

  #child(entry: DirectoryEntry): RootChild {
    const open = (): Folder | null => (this.#folder.linksToFile(entry) ? null : this.#folder.enter(entry));
    return { name: entry.name, path: childPath(this.path, entry.name), open };
  }

  look({ path, open }: RootChild): Listing {
    return this.#folders.list(path, open);
  }

  hasHeader(entry: DirectoryEntry): boolean {
    return hasHeader(this.#folder, entry);
  }

  /** The candidate of one name. In the usual case a few look-ups give the answer that a listing would. */
  lookUp(name: string): RootChild | undefined {
    const entry =
      PLAIN_NAME.test(name) && name !== this.#ownName ? attemptRead(() => this.#plainChild(name)) : "unsure";
    if (entry === null) return undefined;
    if (entry !== "unsure" && !(entry instanceof Fault) && isPersona(this.look(this.#child(entry))))
      return this.#child(entry);
    return this.candidates.find((candidate) => candidate.name === name);
  }

  get #ownName(): string {
    return basename(this.#folder.path);
  }

  #plainChild(name: string): DirectoryEntry | null | "unsure" {
    const entry = this.#folder.entry(name);
    if (!entry) return null;
    const otherCase = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    const doubts = otherCase === name ? PERSONA_FILES : [otherCase, ...PERSONA_FILES];
    return entry.isFile() || doubts.some((other) => this.#folder.entry(other)) ? "unsure" : entry;
  }

  #sortOut(entries: readonly DirectoryEntry[]): RootListing {
    const children = entries
      .filter((entry) => (entry.isDirectory() || entry.isSymbolicLink()) && !STAGED.test(entry.name))
      .map((entry) => this.#child(entry));
    const ownFiles = personaFilesIn(entries);
    // Other readers know only the exact spellings, so another one must not hide what they would find.
    const isOnePersona =
      ownFiles.length > 0 &&
      this.#ownName !== "" &&
      (ownFiles.some(isExactSpelling) || !children.some((child) => isPersona(this.look(child))));
    return { entries, ownFiles, children, isOnePersona };
  }
}

/** Throws `Fault`. */
export function listRoot(folder: Folder): DirectoryEntry[] {
  const entries = folder.list();
  if (entries.length > MAX_CHILDREN) throw tooManyChildren();
  return entries;
}

export function tooManyChildren(): Fault {
  return new Fault("too-large", {
    message: "is past the limit of 100,000 children, or of as many matches of * in one file",
    hint: "point it at a folder that holds only personas",
  });
}

interface Found {
  readonly root: Root;
  readonly candidate: RootChild;
}

/** The personas that are discovered in these roots, the later root over the earlier. */
export function rootSource(
  scope: ScopeName,
  roots: readonly Root[],
  folders: PersonaFolders,
  pacer: Pacer,
): Source & Required<Pick<Source, "locate">> {
  const latestFirst = roots.toReversed();
  let index: Map<string, Found[]> | undefined;
  let lookUps = 0;

  async function buildIndex(): Promise<Map<string, Found[]>> {
    const built = new Map<string, Found[]>();
    for (const root of latestFirst) {
      await root.listApart(pacer);
      await pacer.each(root.candidates, (candidate) => {
        const same = built.get(candidate.name);
        if (same) same.push({ root, candidate });
        else built.set(candidate.name, [{ root, candidate }]);
      });
    }
    return built;
  }

  async function names(): Promise<Iterable<string>> {
    return (index ??= await buildIndex()).keys();
  }

  function named(name: string): readonly Found[] {
    if (index) return index.get(name) ?? [];
    return latestFirst.flatMap((root) => {
      const candidate = root.lookUp(name);
      return candidate ? { root, candidate } : [];
    });
  }

  const find: Source["find"] = (name, reading) => {
    if (!index && (lookUps += 1) > MAX_LOOK_UPS) return names().then(() => find(name, reading));
    const offers: Offer[] = [];
    for (const { root, candidate } of named(name)) {
      const listing = root.look(candidate);
      if (listing)
        offers.push({
          name,
          source: { scope, kind: "discovered", path: candidate.path },
          ...folders.read(listing, reading),
        });
    }
    return offers;
  };

  return {
    scope,
    kind: "discovered",
    names,
    find,
    labelsOf(name) {
      for (const { root, candidate } of named(name)) {
        const listing = root.look(candidate);
        if (isPersona(listing)) return folders.labelsOf(listing);
      }
      return null;
    },
    locate: (name) =>
      named(name).flatMap(({ root, candidate }) => (isPersona(root.look(candidate)) ? candidate.path : [])),
  };
}
