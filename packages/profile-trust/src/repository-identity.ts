import { basename, dirname, join, resolve } from "node:path";
import { ancestors, canonicalPath, type Disk, exists, Folder } from "@po-profiles/profile-confinement";
import { decodeUtf8 } from "@po-profiles/profile-formats";
import { orNull } from "@po-profiles/profile-diagnostics";

const MAX_LINK_BYTES = 8192;

/** The git root at or above a folder, and the git folder that its worktrees share. */
export function repositoryIdentity(disk: Disk, realRoot: string): { git: string; gitRoot: string } {
  const gitRoot = [...ancestors(realRoot)].find((folder) => exists(disk, join(folder, ".git"))) ?? realRoot;
  return { git: sharedGitFolder(disk, gitRoot), gitRoot };
}

/**
 * Anyone can write a `.git` file that points at a trusted repository, so it counts only if git's own record
 * in that repository points back. The shared folder is taken from where that record lies, not from what it says.
 */
function sharedGitFolder(disk: Disk, realRoot: string): string {
  const dotGit = join(realRoot, ".git");
  const target = /^gitdir: (.+)/.exec(readLinkFile(disk, realRoot, ".git"))?.[1];
  if (target === undefined) return dotGit;

  const record = canonicalPath(disk, resolve(realRoot, target));
  const back = resolve(record, readLinkFile(disk, record, "gitdir"));
  const pointsBack = basename(back) === ".git" && canonicalPath(disk, dirname(back)) === realRoot;
  return pointsBack && basename(dirname(record)) === "worktrees" ? dirname(dirname(record)) : dotGit;
}

function readLinkFile(disk: Disk, folder: string, name: string): string {
  const text = orNull(() =>
    decodeUtf8(Folder.open(disk, folder).confined().read(name, { limit: MAX_LINK_BYTES })),
  );
  return typeof text === "string" ? text.trimEnd() : "";
}
