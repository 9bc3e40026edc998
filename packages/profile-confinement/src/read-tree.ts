import { Fault, attempt, tooLarge } from "@po-profiles/profile-diagnostics";
import { byName, type Folder } from "./folder.ts";
import type { Pacer } from "./pacer.ts";
import { childPath } from "./paths.ts";

export interface TreeFile {
  readonly path: string;
  /** Null for a file whose name was not wanted. A folder that cannot be entered is a refusal too. */
  readonly content: Uint8Array | Fault | null;
}

export interface TreeOptions {
  /** Entries that are left out without a word, and not entered. */
  readonly skips: (name: string) => boolean;
  readonly wants: (name: string) => boolean;
  readonly limit: number;
  /** The most bytes of all files together. Past it the walk throws `too-large`. */
  readonly total?: number;
  /** As for `Folder.read`. */
  readonly settled?: boolean;
  readonly pacer: Pacer;
}

/** Reads the files at any depth below a folder, in name order. */
export async function readTree(
  top: Folder,
  topPath: string,
  { skips, wants, limit, total = Infinity, settled, pacer }: TreeOptions,
): Promise<TreeFile[]> {
  const files: TreeFile[] = [];
  let size = 0;
  // Keyed by real path, so that links cannot lead the walk in circles. It grows as it is iterated.
  const folders = new Map([[top.realPath, { folder: top, folderPath: topPath }]]);
  for (const { folder, folderPath } of folders.values()) {
    const entries = attempt(() => folder.list());
    if (entries instanceof Fault) {
      files.push({ path: folderPath, content: entries });
      continue;
    }
    await pacer.each(entries.toSorted(byName), (entry) => {
      if (skips(entry.name)) return;
      const path = childPath(folderPath, entry.name);
      if (!entry.isDirectory() && (!entry.isSymbolicLink() || folder.linksToFile(entry))) {
        const content = wants(entry.name) ? attempt(() => folder.read(entry, { limit, settled })) : null;
        size += content === null || content instanceof Fault ? 0 : content.length;
        if (size > total) throw tooLarge(total);
        files.push({ path, content });
        return;
      }
      const child = attempt(() => folder.enter(entry));
      if (child instanceof Fault) files.push({ path, content: child });
      else if (!folders.has(child.realPath)) folders.set(child.realPath, { folder: child, folderPath: path });
    });
  }
  return files;
}
