import { basename, dirname, join, relative, resolve } from "node:path";
import { ancestors, canonicalPath, type Disk, exists, Folder } from "@po-profiles/profile-confinement";
import { decodeUtf8 } from "@po-profiles/profile-formats";
import { attempt } from "@po-profiles/profile-diagnostics";

const MAX_LINK_BYTES = 8192;

/** What approvals are filed under: the git folder that worktrees share, and the way to a root that lies below theirs. */
export function repositoryIdentity(disk: Disk, realRoot: string): string {
  const gitRoot = [...ancestors(realRoot)].find((folder) => exists(disk, join(folder, ".git"))) ?? realRoot;
  return sharedGitFolder(disk, gitRoot) + (gitRoot === realRoot ? "" : `#${relative(gitRoot, realRoot)}`);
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
  const text = attempt(() =>
    decodeUtf8(Folder.open(disk, folder).confined().read(name, { limit: MAX_LINK_BYTES })),
  );
  return typeof text === "string" ? text.trimEnd() : "";
}
