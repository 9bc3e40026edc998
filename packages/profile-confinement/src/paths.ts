import nodePath from "node:path";
import { asFault, type Fault, fileFault, orNull } from "@po-profiles/profile-diagnostics";
import type { Disk } from "./file-system.ts";

/** Whether one normalised, absolute path is another or lies below it, by whole components. */
export function isInside(parent: string, child: string): boolean {
  const separator = nodePath.sep;
  if (separator === "\\") [parent, child] = [parent.toLowerCase(), child.toLowerCase()];
  if (!child.startsWith(parent)) return false;
  return child.length === parent.length || child[parent.length] === separator || parent.endsWith(separator);
}

/**
 * Whether a normalised path names a Windows share or device other than the one that holds `base`. Merely looking at
 * such a path makes Windows sign in to its host as the user, so one that a stranger wrote must be judged unseen.
 */
export function isOnOtherShare(base: string, path: string): boolean {
  return nodePath.sep === "\\" && path.startsWith("\\\\") && !isInside(nodePath.parse(base).root, path);
}

/** `path.join` for a normalised folder and a single name, which needs none of its work. */
export function childPath(folder: string, name: string): string {
  return folder.endsWith(nodePath.sep) ? folder + name : folder + nodePath.sep + name;
}

/** A path and each folder above it, nearest first. */
export function* ancestors(path: string): Generator<string> {
  for (let current = path, previous = ""; current !== previous; current = nodePath.dirname(current)) {
    yield (previous = current);
  }
}

/** The path with each link resolved. `missing` means plain absence; a dangling link is `broken-link`. */
export function realPathOf(disk: Disk, path: string): string {
  try {
    // Most of the files that a launch looks for are absent, and the system's error for that is slow to build.
    if (!disk.lstatSync(path, { throwIfNoEntry: false })) throw explainAbsence(disk, path);
    const real = disk.realpathSync.native ? disk.realpathSync.native(path) : disk.realpathSync(path);
    // On Windows, memfs answers with a POSIX path that has no drive.
    return nodePath.sep === "\\" && real.startsWith("/") ? nodePath.resolve(path, real) : real;
  } catch (thrown) {
    const refusal = asFault(thrown);
    throw refusal !== thrown && refusal.reason === "missing" ? explainAbsence(disk, path) : refusal;
  }
}

function explainAbsence(disk: Disk, path: string): Fault {
  for (const ancestor of ancestors(path)) {
    if (!exists(disk, ancestor)) continue;
    const target = orNull(() => disk.statSync(ancestor));
    if (!target) return fileFault("broken-link");
    // It has appeared since we looked, or is a pipe such as /dev/stdin, which has no real path.
    if (ancestor === path)
      return fileFault(target.isFile() || target.isDirectory() ? "missing" : "not-regular");
    return fileFault(target.isDirectory() ? "missing" : "not-directory");
  }
  return fileFault("missing");
}

/** Whether anything is at the path, a dangling link included. A passing fault is thrown. */
export function exists(disk: Disk, path: string): boolean {
  return Boolean(orNull(() => disk.lstatSync(path, { throwIfNoEntry: false })));
}

/** The real path where there is one, for telling whether two spellings mean one place. */
export function canonicalPath(disk: Disk, path: string): string {
  for (const ancestor of ancestors(path)) {
    const real = exists(disk, ancestor) && orNull(() => realPathOf(disk, ancestor));
    if (typeof real === "string") return nodePath.join(real, path.slice(ancestor.length));
  }
  return path;
}
