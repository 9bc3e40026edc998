import { dirname, join } from "node:path";
import { Fault, fileFault, attempt } from "@po-profiles/profile-diagnostics";
import type { Disk } from "./file-system.ts";
import { Folder } from "./folder.ts";
import { exists, isInside } from "./paths.ts";
import { createFile, flushFolder, onceClosed, temporaryBeside } from "./write-file.ts";

/** Contents by path from the new folder. */
export type FolderFiles = ReadonlyMap<string, string | Uint8Array>;

/**
 * Creates a folder that appears whole or not at all, and throws `exists` rather than touch one that is there.
 * It is filled beside its parent, not in it, where a reader would take it for one of the parent's children.
 *
 * Where that is impossible, as for a parent that is a mounted volume, it is filled in place, in the order of
 * `files`: put last the file that makes the folder valid.
 */
export function createFolder(disk: Disk, path: string, files: FolderFiles, beforeCommit?: () => void): void {
  if (exists(disk, path)) throw fileFault("exists");
  const staging = temporaryBeside(dirname(path));
  const staged = attempt(() =>
    fill(disk, staging, files, () => onceClosed(() => disk.renameSync(staging, path), beforeCommit)),
  );
  if (staged instanceof Fault) {
    if (staged.reason !== "denied" && staged.reason !== "other-volume") throw staged;
    const filled = attempt(() => fill(disk, path, files, beforeCommit));
    if (filled instanceof Fault) throw filled;
  }
  flushFolder(disk, dirname(path));
}

function fill(disk: Disk, folder: string, files: FolderFiles, commit?: () => void): void {
  disk.mkdirSync(folder);
  try {
    for (const [name, content] of files) {
      const file = join(folder, name);
      if (!isInside(folder, file)) throw fileFault("outside");
      disk.mkdirSync(dirname(file), { recursive: true });
      createFile(disk, file, content, { durable: true });
    }
    flushFolder(disk, folder);
    commit?.();
  } catch (thrown) {
    attempt(() => disk.rmSync(folder, { recursive: true, force: true }));
    throw thrown;
  }
}

/** Makes sure that a folder exists, and gives its real path. */
export function ensureFolder(disk: Disk, path: string, mode?: number): string {
  const existing = attempt(() => Folder.open(disk, path));
  if (existing instanceof Folder) return existing.realPath;
  if (existing.reason !== "missing") throw existing;
  const made = attempt(() => disk.mkdirSync(path, { recursive: true, mode }));
  if (made instanceof Fault) throw made;
  return Folder.open(disk, path).realPath;
}
