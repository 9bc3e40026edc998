import { basename, dirname } from "node:path";
import { type DirectoryEntry, type Disk, Folder } from "@po-profiles/profile-confinement";
import { attempt, Fault } from "@po-profiles/profile-diagnostics";

interface Parent {
  readonly folder: Folder;
  readonly entries: ReadonlyMap<string, DirectoryEntry>;
}

/**
 * `Folder.open` for many paths that mostly share a parent. From the second of them on, one listing of the parent
 * says which are plain folders, and only the rest are resolved. A parent's names are never reported.
 */
export function siblingOpener(disk: Disk): (path: string) => Folder {
  const parents = new Map<string, Parent | Fault | "seen">();
  const list = (path: string): Parent => {
    const folder = Folder.open(disk, path);
    return { folder, entries: new Map(folder.list().map((entry) => [entry.name, entry])) };
  };
  return (path) => {
    const above = dirname(path);
    const known = parents.get(above);
    const parent = known === "seen" ? attempt(() => list(above)) : (known ?? "seen");
    parents.set(above, parent);
    const entry =
      parent === "seen" || parent instanceof Fault ? undefined : parent.entries.get(basename(path));
    return entry ? (parent as Parent).folder.enter(entry) : Folder.open(disk, path);
  };
}
