import { basename, resolve } from "node:path";
import {
  asDisk,
  byName,
  childPath,
  type Disk,
  type FileSystem,
  Folder,
} from "@po-profiles/profile-confinement";
import { attemptRead, Fault, orNull } from "@po-profiles/profile-diagnostics";
import { access, exampleFault } from "./diagnostic.ts";
import { assertId } from "./example.ts";

export const CONFIG_FILE = "config.json";
export const MAX_EXAMPLES = 100;

// What git, an editor or a file system puts in a folder. No such name can be an id.
const LITTER = /^(?:\.|(?:__MACOSX|@eaDir|lost\+found)$)/;

/** Where a library's folder is, and the rules by which it is read. */
export interface Library {
  /** How messages name it. */
  readonly path: string;
  /** Throws `Fault`. */
  readonly open: () => Folder;
  /** Each folder and link in it counts as an example, `.git` too, as the format has it. */
  readonly isStrict?: boolean;
  /** Its absence is a fault. Otherwise it is then empty. */
  readonly isRequired?: boolean;
}

/** A library that can be written to. Its `path` is its folder's. */
export interface DiskLibrary extends Library {
  readonly disk: Disk;
}

export interface LibraryOptions {
  /** Default: `node:fs`. */
  readonly fs?: FileSystem | undefined;
}

/** A folder or link of a library, which may hold an example. */
export interface LibraryEntry {
  readonly name: string;
  readonly path: string;
  /** Its folder, once it has passed the checks that need none of its files. Throws `Fault`. */
  readonly open: () => Folder;
}

/** A library by the format's own rules, in which no link leads out. */
export function strictLibrary(libraryRoot: string, { fs }: LibraryOptions): DiskLibrary {
  const disk = asDisk(fs);
  // An empty path would mean the working folder.
  const path = libraryRoot && resolve(libraryRoot);
  const open = (): Folder => {
    if (!path) throw exampleFault("catalog/root-not-directory");
    return Folder.open(disk, path);
  };
  return { disk, path, open, isStrict: true };
}

/** The library's folder as its own boundary, or null where it does not exist. Throws `Fault`. */
export function openLibrary({ path: file, open, isRequired }: Library): Folder | null {
  const folder = attemptRead(() => access(file, open));
  if (!(folder instanceof Fault)) return folder.confined();
  if (folder.reason === "not-directory") throw exampleFault("catalog/root-not-directory", { file });
  if (folder.reason !== "missing") throw folder;
  if (!isRequired) return null;
  const problem = {
    message: "the source's folder does not exist",
    hint: "create it, or correct dir or root",
  };
  throw exampleFault("catalog/root-not-directory", { file, ...problem }, "missing");
}

/** Lists a library in name order and resolves its links, but opens no file. Throws `Fault` where all of it is unusable. */
export function listEntries({ path, isStrict }: Library, root: Folder | null): LibraryEntry[] {
  if (!root) return [];
  const listed = access(path, () => root.list()).filter(
    (entry) =>
      !entry.isFile() &&
      !(entry.isSymbolicLink() && entry.name === CONFIG_FILE) &&
      (isStrict || !LITTER.test(entry.name)),
  );
  assertCount(listed.length, path);

  const sharers = new Map<string, number>();
  const entries: LibraryEntry[] = [];
  for (const entry of listed.toSorted(byName)) {
    const { name } = entry;
    const file = childPath(path, name);
    const folder = attemptRead(() => access(file, () => root.enter(entry)));
    if (folder instanceof Folder) sharers.set(folder.realPath, (sharers.get(folder.realPath) ?? 0) + 1);
    // A linked README.md is no more an example than a plain one.
    else if (!isStrict && folder.reason === "not-directory" && entry.isSymbolicLink()) continue;

    const open = (): Folder => {
      if (folder instanceof Fault) throw folder;
      if (sharers.get(folder.realPath) !== 1)
        throw exampleFault("identity/shared-canonical-directory", { file });
      assertId(name, file);
      // A permitted link out of the library may end at any name: a Nix store puts a hash in front.
      if (root.holds(folder.realPath) && basename(folder.realPath) !== name)
        throw exampleFault("identity/canonical-name-mismatch", { file });
      return folder;
    };
    entries.push({ name, path: file, open });
  }
  return entries;
}

export function assertCount(count: number, file: string): void {
  if (count > MAX_EXAMPLES) throw exampleFault("catalog/candidate-limit-exceeded", { file });
}

/** The path at which a file is replaced: its own, or the end of a permitted link out of the library. */
export function pathToWrite(root: Folder, folder: Folder, name: string): string {
  const target = orNull(() => folder.realPathOf(name));
  return target !== null && !root.holds(target) ? target : childPath(folder.realPath, name);
}
