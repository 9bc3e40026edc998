export { digestOf } from "./digest.ts";
export { asDisk, type DirectoryEntry, type Disk, type FileSystem, realDisk } from "./file-system.ts";
export { byName, Folder, readNamedFile, readTextFile, type Target } from "./folder.ts";
export { withLock } from "./lock.ts";
export { Pacer } from "./pacer.ts";
export { ancestors, canonicalPath, childPath, exists, isInside } from "./paths.ts";
export { readCurrent, replaceFile, updateFile } from "./write-file.ts";
export { createFolder, ensureFolder, type FolderFiles } from "./create-folder.ts";
export { readTree, type TreeFile } from "./read-tree.ts";
