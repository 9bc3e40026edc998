import { dirname, join } from "node:path";
import { AccessError, asAccessError, attempt } from "./access-error.ts";
import type { Disk } from "./file-system.ts";
import { Folder } from "./folder.ts";
import { exists } from "./paths.ts";
import { createFile, flushFolder, temporaryBeside } from "./write-file.ts";

/** Contents by path from the new folder. */
export type FolderFiles = ReadonlyMap<string, string | Uint8Array>;

/**
 * Creates a folder that appears whole or not at all, and throws `exists` rather than touch one that is there.
 * It is filled beside its parent, not in it, where a reader would take it for one of the parent's children.
 */
export function createFolder(disk: Disk, path: string, files: FolderFiles, beforeRename?: () => void): void {
  const staging = temporaryBeside(dirname(path));
  try {
    if (exists(disk, path)) throw new AccessError("exists");
    disk.mkdirSync(staging);
    for (const [name, content] of files) {
      const file = join(staging, name);
      disk.mkdirSync(dirname(file), { recursive: true });
      createFile(disk, file, content, { durable: true });
    }
    flushFolder(disk, staging);
    beforeRename?.();
    disk.renameSync(staging, path);
  } catch (thrown) {
    attempt(() => disk.rmSync(staging, { recursive: true, force: true }));
    throw asAccessError(thrown);
  }
  flushFolder(disk, dirname(path));
}

/** Makes sure that a folder exists, and gives its real path. */
export function ensureFolder(disk: Disk, path: string, mode?: number): string {
  const existing = attempt(() => Folder.open(disk, path));
  if (existing instanceof Folder) return existing.realPath;
  if (existing.reason !== "missing") throw existing;
  const made = attempt(() => disk.mkdirSync(path, { recursive: true, mode }));
  if (made instanceof AccessError) throw made;
  return Folder.open(disk, path).realPath;
}
