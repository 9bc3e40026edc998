import { resolve } from "node:path";
import { AccessError, asDisk, attempt, type FileSystem, Folder } from "@po-profiles/profile-confinement";
import { accessFault, Fault } from "./fault.ts";

export interface LibraryOptions {
  /** Default: `node:fs`. */
  readonly fs?: FileSystem;
}

export interface Library {
  readonly path: string;
  /** Confined to the library. Null where the library does not exist, which makes it empty. */
  readonly folder: Folder | null;
}

/** Throws `Fault` for a root that is there but unusable. */
export function openLibrary(path: string, open: () => Folder): Library {
  const folder = attempt(open);
  if (!(folder instanceof AccessError)) return { path, folder: folder.confined() };
  if (folder.reason === "missing") return { path, folder: null };
  throw folder.reason === "not-directory"
    ? new Fault("catalog", "root-not-directory", { file: path })
    : accessFault(folder, path);
}

export function openLibraryAt(libraryRoot: string, { fs }: LibraryOptions): Library {
  // An empty path would mean the working folder.
  if (!libraryRoot) throw new Fault("catalog", "root-not-directory");
  const path = resolve(libraryRoot);
  return openLibrary(path, () => Folder.open(asDisk(fs), path));
}
