import os from "node:os";
import { join, posix } from "node:path";
import {
  isAgentFileName,
  MAX_COLLECTION_BYTES,
  MAX_DEPTH,
  MAX_ENTRIES,
  pastLimit,
} from "@po-profiles/persona-collections";
import { MAX_PERSONA_FILE_BYTES, PROFILE_FILE } from "@po-profiles/persona-identity";
import { createFile, type Disk } from "@po-profiles/profile-confinement";
import { Fault } from "@po-profiles/profile-diagnostics";
import type { Call } from "./collection-call.ts";
import { runGit } from "./run-git.ts";

// Nothing here checks out. A checkout runs hooks and filters, writes links, and changes line ends.

export interface RemoteFile {
  readonly path: string;
  readonly content: Uint8Array | "link" | "too-large";
}

interface TreeEntry {
  readonly path: string;
  readonly isLink: boolean;
  readonly id: string;
  readonly size: number;
}

const FETCHED = "FETCH_HEAD^{commit}";
const BLOB = /^(?<mode>\d+) blob (?<id>\w+) +(?<size>\d+)\t(?<path>.+)$/s;
const IMAGE = /\.(?:png|jpe?g|gif|webp)$/i;

export function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{40}$/i.test(ref);
}

/** The commit that a ref stands for now, with no download. Throws `Fault`. */
export async function remoteCommit(call: Call, url: string, ref: string, cwd: string): Promise<string> {
  if (isCommitId(ref)) return ref.toLowerCase();
  const args = ["ls-remote", "--end-of-options", url, ref, `${ref}^{}`];
  const lines = String(await runGit(call, args, { gitDir: os.devNull, cwd })).split("\n");
  const ids = new Map(lines.map((line) => [line.slice(41), line.slice(0, 40)]));
  // In git's own order. An annotated tag has its commit under `^{}`.
  const commit = ["", "refs/", "refs/tags/", "refs/heads/"]
    .map((prefix) => ids.get(`${prefix}${ref}^{}`) ?? ids.get(prefix + ref))
    .find(Boolean);
  if (commit) return commit;
  throw new Fault("missing", { message: "there is no such ref" });
}

/** The files of one commit that a persona could be made of. `scratch` is an empty folder. Throws `Fault`. */
export async function readRemote(
  call: Call,
  url: string,
  ref: string,
  scratch: string,
): Promise<{ readonly commit: string; readonly files: readonly RemoteFile[] }> {
  const where = { gitDir: join(scratch, "git"), cwd: scratch };
  createRepository(call.workspace.disk, where.gitDir);
  await runGit(
    call,
    [
      "fetch",
      "--depth=1",
      "--no-tags",
      "--no-recurse-submodules",
      "--progress",
      "--end-of-options",
      url,
      ref,
    ],
    { ...where, onReceiving: (amount) => call.onProgress(`Downloading ${amount}`) },
  );
  // Folders are listed too, so that a tree of nothing but folders meets the limit.
  const entries = wantedIn(String(await runGit(call, ["ls-tree", "-rtzl", FETCHED], where)));

  const stored = entries.filter(({ isLink, size }) => !isLink && size <= MAX_PERSONA_FILE_BYTES);
  if (stored.reduce((sum, { size }) => sum + size, 0) > MAX_COLLECTION_BYTES) throw pastLimit("bytes");
  const input = `${[...stored.map(({ id }) => id), FETCHED].join("\n")}\n`;
  const blobs = await runGit(call, ["cat-file", "--batch", "--buffer"], {
    ...where,
    input,
    maxOutput: Infinity,
  });
  let offset = 0;
  const contentOf = ({ isLink, size }: TreeEntry): RemoteFile["content"] => {
    if (isLink || size > MAX_PERSONA_FILE_BYTES) return isLink ? "link" : "too-large";
    // Each is a line about it, its bytes, and a line end.
    const start = blobs.indexOf("\n", offset) + 1;
    offset = start + size + 1;
    return blobs.subarray(start, start + size);
  };
  const files = entries.map((entry) => ({ path: entry.path, content: contentOf(entry) }));
  // The commit was asked for last, and its line starts with its id.
  return { commit: blobs.toString("latin1", offset, offset + 40), files };
}

/** The least that git takes for a repository. Unlike `git init`, it brings in none of the user's templates. */
function createRepository(disk: Disk, gitDir: string): void {
  for (const folder of ["objects", "refs"]) disk.mkdirSync(join(gitDir, folder), { recursive: true });
  createFile(disk, join(gitDir, "HEAD"), "ref: refs/heads/main\n", {});
}

/** Markdown and TOML, and the images that a `profile.md` could name as its icon. */
function wantedIn(listing: string): TreeEntry[] {
  const lines = listing.split("\0");
  if (lines.length - 1 > MAX_ENTRIES) throw pastLimit("entries");
  const blobs = lines.flatMap((line): TreeEntry | [] => {
    const { mode, id = "", size, path } = BLOB.exec(line)?.groups ?? {};
    if (path === undefined || !(isAgentFileName(path) || IMAGE.test(path))) return [];
    if (path.split("/").length - 1 > MAX_DEPTH) throw pastLimit("depth");
    return { path, isLink: mode === "120000", id, size: Number(size) };
  });
  const withProfile = new Set(
    blobs.flatMap(({ path }) =>
      posix.basename(path).toLowerCase() === PROFILE_FILE ? posix.dirname(path) : [],
    ),
  );
  const isBelowProfile = (path: string): boolean =>
    withProfile.has(path) || (path !== "." && isBelowProfile(posix.dirname(path)));
  return blobs.filter(({ path }) => isAgentFileName(path) || isBelowProfile(path));
}
