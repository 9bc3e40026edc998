import { resolve } from "node:path";
import { asDisk, type FileSystem, Folder } from "@po-profiles/profile-confinement";
import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { accessFault, ExampleFault } from "./fault.ts";

export interface LibraryOptions {
  /** Default: `node:fs`. */
  readonly fs?: FileSystem;
}

export interface Library {
  readonly path: string;
  /** Confined to the library. Null where the library does not exist, which makes it empty. */
  readonly folder: Folder | null;
}

/** Throws `ExampleFault` for a root that is there but unusable. */
export function openLibrary(path: string, open: () => Folder): Library {
  const folder = attempt(open);
  if (!(folder instanceof Fault)) return { path, folder: folder.confined() };
  if (folder.reason === "missing") return { path, folder: null };
  throw folder.reason === "not-directory"
    ? new ExampleFault("catalog", "root-not-directory", { file: path })
    : accessFault(folder, path);
}

export function openLibraryAt(libraryRoot: string, { fs }: LibraryOptions): Library {
  // An empty path would mean the working folder.
  if (!libraryRoot) throw new ExampleFault("catalog", "root-not-directory");
  const path = resolve(libraryRoot);
  return openLibrary(path, () => Folder.open(asDisk(fs), path));
}
