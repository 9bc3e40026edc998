import crypto from "node:crypto";
import { dirname, extname, join } from "node:path";
import {
  type FetchedFiles,
  fetchedFiles,
  type GitDeclaration,
  INDEX_FILE,
  type IndexEntry,
  isAgentFileName,
  LABELS_FILE,
  openFetched,
  parseAgentFile,
  type StoreIndex,
  storeOf,
  verdictOn,
} from "@po-profiles/persona-collections";
import {
  createFile,
  digestOf,
  type Disk,
  ensureFolder,
  exists,
  onceClosed,
  isRunning,
  machineId,
} from "@po-profiles/profile-confinement";
import { asFault, attempt, failure, Fault, HINTS } from "@po-profiles/profile-diagnostics";
import type { Labels } from "@po-profiles/profile-discovery";
import type { Call } from "./collection-call.ts";
import { isCommitId, readRemote, remoteCommit, type RemoteFile } from "./read-remote.ts";

export type Remote = Pick<GitDeclaration, "url" | "ref"> & Partial<Pick<GitDeclaration, "place">>;

/** A commit that was fetched, and that nobody else can see yet. */
export interface Staged {
  readonly commit: string;
  readonly files: FetchedFiles;
  /** Moves it into the store in one step. `files` cannot be read after that. */
  readonly keep: () => Promise<void>;
}

const SCRATCH = /^\.fetching\.(?<host>\w+)\.(?<pid>\d+)\./;
const ABANDONED_MS = 24 * 60 * 60 * 1000;
// What Windows or macOS would refuse, or take for another path. `@` starts our own names.
const UNPORTABLE =
  /[\0-\x1f<>:"\\|?*~@]|[. ](?:\/|$)|(?:^|\/)(?:\.git|con|prn|aux|nul|(?:com|lpt)[\d¹²³]|conin\$|conout\$) *(?:[./]|$)|^\/|\/\/|^.{151}/i;

/** The commit that a collection's ref stands for now. Throws `fetch-failed`. */
export function latestCommit(call: Call, remote: Remote): Promise<string> {
  const ref = remote.ref ?? "HEAD";
  call.onProgress(`Asking ${remote.url}`);
  return fetching(remote, ref, () => remoteCommit(call, remote.url, ref, ensureStores(call, remote)));
}

/** Fetches a ref or a commit for `work`. Unless that keeps it, nothing stays. Throws `fetch-failed`. */
export async function withFetched<T>(
  call: Call,
  remote: Remote,
  ref: string,
  work: (staged: Staged) => Promise<T>,
): Promise<T> {
  const { workspace } = call;
  const { disk } = workspace;
  const stores = await fetching(remote, ref, () => ensureStores(call, remote));
  const scratch = join(stores, `.fetching.${machineId()}.${process.pid}.${crypto.randomUUID().slice(0, 8)}`);
  const text = join(scratch, "text");
  call.onProgress(`Fetching ${remote.url}`);
  try {
    const staged = await fetching(remote, ref, async (): Promise<Staged> => {
      sweep(disk, stores);
      disk.mkdirSync(text, { recursive: true });
      const { commit, files } = await readRemote(call, remote.url, ref, scratch);
      await writeFiles(call, text, files);
      const keep = (): Promise<void> => fetching(remote, ref, () => moveIn(call, text, remote.url, commit));
      return { commit, files: fetchedFiles(workspace, text, remote.url), keep };
    });
    return await work(staged);
  } finally {
    discard(disk, scratch);
  }
}

/** Whether the store has the commit, with every file as it was fetched. */
export async function isIntact({ workspace }: Call, url: string, commit: string): Promise<boolean> {
  return (await openFetched(workspace, url, commit)?.changedFiles())?.length === 0;
}

async function fetching<T>(
  { url, ref: followed, place }: Remote,
  ref: string,
  step: () => T | Promise<T>,
): Promise<T> {
  try {
    return await step();
  } catch (thrown) {
    const fault = asFault(thrown);
    const problem = { ...place?.("git"), hint: fault.hint, cause: fault.cause };
    if (fault.cause !== undefined && fault.reason !== "invalid")
      throw failure("fetch-failed", {
        ...problem,
        message: `${url} was not stored: a file in the data folder ${fault.message}`,
      });
    if (fault.reason !== "missing" || fault.hint)
      throw failure("fetch-failed", { ...problem, message: `${url} was not fetched: ${fault.message}` });
    const isPin = isCommitId(ref) && ref !== followed?.toLowerCase();
    throw failure("fetch-failed", {
      ...problem,
      message: isPin
        ? `${url} no longer has the pinned commit: its history may have been rewritten`
        : `${url} has no ${ref === "HEAD" ? "default branch with a commit" : `branch, tag or commit "${ref}"`}`,
      hint: isPin ? HINTS.update : "name a branch, a tag, or a commit by its id in full",
    });
  }
}

/** A private repository's text is the user's alone. */
function ensureStores({ workspace }: Call, { url }: Remote): string {
  return ensureFolder(workspace.disk, dirname(storeOf(workspace, url)), 0o700);
}

/** Nothing is flushed: after a power cut the digests show what was lost, and an install repairs it. */
async function writeFiles(
  { workspace, onProgress }: Call,
  folder: string,
  files: readonly RemoteFile[],
): Promise<void> {
  const { disk } = workspace;
  const made = new Set([folder]);
  const write = (path: string, content: string | Uint8Array): void => {
    const file = join(folder, path);
    if (!made.has(dirname(file))) disk.mkdirSync(dirname(file), { recursive: true });
    made.add(dirname(file));
    createFile(disk, file, content, {});
  };
  const entries: IndexEntry[] = [];
  const labels: Record<string, Labels> = {};
  await workspace.pacer.each(files, ({ path, content }) => {
    onProgress(`Storing ${entries.length + 1} of ${files.length} files`);
    if (typeof content === "string")
      return void entries.push([path, content === "link" ? "link" : "unreadable"]);
    const agent = isAgentFileName(path) ? attempt(() => parseAgentFile(content, path, path)) : null;
    const verdict = agent ? verdictOn(agent) : "plain";
    if (agent && !(agent instanceof Fault))
      labels[path] = { name: agent.name, description: agent.description };
    // Two paths that differ only in letter case are one on some disks, so the second write fails.
    if (!UNPORTABLE.test(path) && !(attempt(() => write(path, content)) instanceof Fault))
      return void entries.push([path, verdict, digestOf(content)]);
    const storedAs = `@renamed/${entries.length}${extname(path)}`;
    write(storedAs, content);
    entries.push([path, verdict, digestOf(content), storedAs]);
  });
  write(LABELS_FILE, JSON.stringify(labels));
  write(INDEX_FILE, JSON.stringify({ version: 1, files: entries } satisfies StoreIndex));
}

/** Another process may store the same commit meanwhile, and then either copy will do. */
async function moveIn(call: Call, text: string, url: string, commit: string): Promise<void> {
  const { disk } = call.workspace;
  const target = join(ensureFolder(disk, storeOf(call.workspace, url)), commit);
  if (exists(disk, target)) {
    if (await isIntact(call, url, commit)) return;
    attempt(() => onceClosed(() => disk.renameSync(target, `${text}.damaged`)));
  }
  const moved = attempt(() => onceClosed(() => disk.renameSync(text, target)));
  if (moved instanceof Fault && !(await isIntact(call, url, commit))) throw moved;
}

/** Removes what a killed run left. Age decides where a pid cannot: it is another machine's, or was reused. */
function sweep(disk: Disk, stores: string): void {
  for (const { name } of disk.readdirSync(stores, { withFileTypes: true })) {
    const owner = SCRATCH.exec(name)?.groups;
    const stats = owner && disk.lstatSync(join(stores, name), { throwIfNoEntry: false });
    if (!stats) continue;
    const hasExited = owner["host"] === machineId() && !isRunning(Number(owner["pid"]));
    if (hasExited || Date.now() - stats.mtimeMs > ABANDONED_MS) discard(disk, join(stores, name));
  }
}

/** What cannot be removed now is swept by a later run. */
function discard(disk: Disk, folder: string): void {
  attempt(() => disk.rmSync(folder, { recursive: true, force: true }));
}
