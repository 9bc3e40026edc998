import { basename, dirname, resolve } from "node:path";
import { decodeText } from "@po-profiles/profile-formats";
import { Fault, fileFault, asFault, attempt, concerning } from "@po-profiles/profile-diagnostics";
import type { DirectoryEntry, Disk, FileStats } from "./file-system.ts";
import { childPath, isInside, realPathOf } from "./paths.ts";
import { isSameNode, readFile, type ReadOptions } from "./read-file.ts";

/** A listed entry, whose kind spares resolving it, or a path from the folder. */
export type Target = DirectoryEntry | string;

/**
 * A handle on a folder, through which nothing outside a boundary can be read. The boundary is resolved
 * once, because resolving it again for each read would follow a link that was swapped in meanwhile.
 * Methods throw `Fault`.
 */
export class Folder {
  readonly realPath: string;
  readonly #disk: Disk;
  readonly #boundary: string | null;

  private constructor(disk: Disk, realPath: string, boundary: string | null) {
    this.#disk = disk;
    this.realPath = realPath;
    this.#boundary = boundary;
  }

  /** Opens a folder with no boundary yet: its links may lead anywhere, as a user's own dotfiles do. */
  static open(disk: Disk, path: string): Folder {
    return new Folder(disk, path, null).enter(".");
  }

  /** The same folder as its own boundary. */
  confined(): Folder {
    return new Folder(this.#disk, this.realPath, this.realPath);
  }

  /** A folder inside the boundary, under the same boundary. */
  enter(target: Target): Folder {
    if (typeof target !== "string" && target.isDirectory()) {
      return new Folder(this.#disk, childPath(this.realPath, target.name), this.#boundary);
    }
    const real = this.realPathOf(target);
    if (!this.#stat(real).isDirectory()) throw fileFault("not-directory");
    return new Folder(this.#disk, real, this.#boundary);
  }

  /** The entries, in no set order. Names are not protected from a concurrent swap as contents are. */
  list(): DirectoryEntry[] {
    try {
      return this.#disk.readdirSync(this.realPath, { withFileTypes: true });
    } catch (thrown) {
      throw asFault(thrown);
    }
  }

  /** The bytes of a regular file inside the boundary. Other kinds of file are refused unopened. */
  read(target: Target, options: ReadOptions): Uint8Array {
    const real = this.realPathOf(target);
    const isListedFile = typeof target !== "string" && target.isFile();
    if (!isListedFile && !this.#stat(real).isFile()) throw fileFault("not-regular");
    return readFile(this.#disk, real, this.#boundary, options);
  }

  /** Where a target ends up inside the boundary. It is for comparing and reporting: read through `read`. */
  realPathOf(target: Target): string {
    if (typeof target !== "string" && !target.isSymbolicLink()) return childPath(this.realPath, target.name);
    const path = resolve(this.realPath, typeof target === "string" ? target : target.name);
    const real = realPathOf(this.#disk, path);
    if (this.#boundary !== null && !isInside(this.#boundary, real)) throw fileFault("outside");
    return real;
  }

  /** Whether an entry is a link to a regular file, wherever that is. */
  linksToFile(entry: DirectoryEntry): boolean {
    if (!entry.isSymbolicLink()) return false;
    const target = attempt(() => this.#disk.statSync(childPath(this.realPath, entry.name)));
    return !(target instanceof Fault) && target.isFile();
  }

  /** Notes which folder this is now. The result tells whether `path` still leads to that very folder. */
  pin(): (path: string) => boolean {
    const pinned = this.#stat(this.realPath);
    return (path) =>
      attempt(
        () => realPathOf(this.#disk, path) === this.realPath && isSameNode(pinned, this.#stat(this.realPath)),
      ) === true;
  }

  #stat(realPath: string): FileStats {
    try {
      return this.#disk.lstatSync(realPath);
    } catch (thrown) {
      throw asFault(thrown);
    }
  }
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
