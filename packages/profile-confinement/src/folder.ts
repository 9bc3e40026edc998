import { basename, dirname, resolve } from "node:path";
import { asFault, concerning, fileFault, orNull } from "@po-profiles/profile-diagnostics";
import { decodeText } from "@po-profiles/profile-formats";
import type { DirectoryEntry, Disk, FileStats } from "./file-system.ts";
import { childPath, isInside, isOnOtherShare, realPathOf } from "./paths.ts";
import { isSameNode, readFile, type ReadOptions } from "./read-file.ts";

/** A listed entry, whose kind spares resolving it, or a path from the folder. */
export type Target = DirectoryEntry | string;

/** Judges a link at `path` that leaves its boundary for `target`. It throws a `Fault` to refuse the link. */
export type LinkRule = (path: string, target: string) => void;

const NO_ESCAPE: LinkRule = () => {
  throw fileFault("outside");
};

/**
 * A handle on a folder, through which nothing outside a boundary can be read. The boundary is resolved
 * once, because resolving it again for each read would follow a link that was swapped in meanwhile.
 * Methods throw `Fault`.
 */
export class Folder {
  /** The way by which it was reached, with links unresolved. */
  readonly path: string;
  readonly realPath: string;
  readonly #disk: Disk;
  readonly #boundary: string | null;
  readonly #links: LinkRule;

  private constructor(disk: Disk, path: string, realPath: string, boundary: string | null, links: LinkRule) {
    this.#disk = disk;
    this.path = path;
    this.realPath = realPath;
    this.#boundary = boundary;
    this.#links = links;
  }

  /** Opens a folder with no boundary yet. Once it has one, `links` judges each link that leaves it. */
  static open(disk: Disk, path: string, links: LinkRule = NO_ESCAPE): Folder {
    return new Folder(disk, path, path, null, links).enter(".");
  }

  /** The same folder as its own boundary. */
  confined(): Folder {
    return new Folder(this.#disk, this.path, this.realPath, this.realPath, this.#links);
  }

  /** A folder inside the boundary. One that a permitted link leads to is its own boundary. */
  enter(target: Target): Folder {
    const real = this.realPathOf(target);
    const isListedFolder = typeof target !== "string" && target.isDirectory();
    if (!isListedFolder && !this.#stat(real).isDirectory()) throw fileFault("not-directory");
    const boundary = isChild(target) || this.holds(real) ? this.#boundary : real;
    return new Folder(this.#disk, this.#pathOf(target), real, boundary, this.#links);
  }

  /** The entries, in no set order. Names are not protected from a concurrent swap as contents are. */
  list(): DirectoryEntry[] {
    try {
      return this.#disk.readdirSync(this.realPath, { withFileTypes: true });
    } catch (thrown) {
      throw asFault(thrown);
    }
  }

  /** One entry, without listing the others. `name` is a single name. Null where there is none. */
  entry(name: string): DirectoryEntry | null {
    const stats = this.#disk.lstatSync(childPath(this.realPath, name), { throwIfNoEntry: false });
    if (!stats) return null;
    return {
      name,
      isFile: () => stats.isFile(),
      isDirectory: () => stats.isDirectory(),
      isSymbolicLink: () => stats.isSymbolicLink(),
    };
  }

  /** The bytes of a regular file inside the boundary. Other kinds of file are refused unopened. */
  read(target: Target, options: ReadOptions): Uint8Array {
    const real = this.realPathOf(target);
    const isListedFile = typeof target !== "string" && target.isFile();
    if (!isListedFile && !this.#stat(real).isFile()) throw fileFault("not-regular");
    const boundary = isChild(target) || this.holds(real) ? this.#boundary : dirname(real);
    return readFile(this.#disk, real, boundary, options);
  }

  /** Where a target ends up, if it may be used. It is for comparing and reporting: read through `read`. */
  realPathOf(target: Target): string {
    const name = typeof target === "string" ? target : target.name;
    if (isChild(target)) return childPath(this.realPath, name);
    const named = resolve(this.realPath, name);
    if (this.#boundary !== null && isOnOtherShare(this.realPath, named)) throw fileFault("outside");
    const real = realPathOf(this.#disk, named);
    if (this.holds(real)) return real;
    const path = this.#pathOf(target);
    // A path that leaves by ".." is no link, so no rule for links permits it.
    (isInside(this.path, path) ? this.#links : NO_ESCAPE)(path, real);
    return real;
  }

  /** Whether a real path is inside the boundary. A permitted link leads to one that is not. */
  holds(realPath: string): boolean {
    return this.#boundary === null || isInside(this.#boundary, realPath);
  }

  /** Whether an entry is a link to a regular file, wherever that is. */
  linksToFile(entry: DirectoryEntry): boolean {
    if (!entry.isSymbolicLink()) return false;
    return orNull(() => this.#disk.statSync(childPath(this.realPath, entry.name)).isFile()) ?? false;
  }

  /** Notes which folder this is now. The result tells whether `path` still leads to that very folder. */
  pin(): (path: string) => boolean {
    const pinned = this.#stat(this.realPath);
    const isPinned = (path: string): boolean =>
      realPathOf(this.#disk, path) === this.realPath && isSameNode(pinned, this.#stat(this.realPath));
    return (path) => orNull(() => isPinned(path)) ?? false;
  }

  #pathOf(target: Target): string {
    return typeof target === "string" ? resolve(this.path, target) : childPath(this.path, target.name);
  }

  #stat(realPath: string): FileStats {
    try {
      return this.#disk.lstatSync(realPath);
    } catch (thrown) {
      throw asFault(thrown);
    }
  }
}

/** A listed entry that is no link lies where its name says, so inside any boundary that holds its folder. */
function isChild(target: Target): boolean {
  return typeof target !== "string" && !target.isSymbolicLink();
}

/** Orders by UTF-16 code unit, so that no locale changes a result. */
export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return a.name < b.name ? -1 : a.name > b.name ? 1 : 0;
}

/** Reads one regular file that the user named, wherever its links lead. Throws `Fault`. */
export function readNamedFile(disk: Disk, path: string, limit: number): Uint8Array {
  return Folder.open(disk, dirname(path)).read(basename(path), { limit });
}

/** The same as text. Its `Fault` names the file, and calls it `subject`. */
export function readTextFile(disk: Disk, file: string, limit: number, subject = "the file"): string {
  return decodeText(
    concerning(subject, { file }, () => readNamedFile(disk, file, limit)),
    file,
  );
}
