import crypto from "node:crypto";
import { basename, dirname } from "node:path";
import { Fault, fileFault, asFault, attempt, tooLarge } from "@po-profiles/profile-diagnostics";
import type { Disk, FileStats } from "./file-system.ts";
import { withLock } from "./lock.ts";
import { childPath } from "./paths.ts";
import { readFile } from "./read-file.ts";

const OWNER_ONLY = 0o600;
/** How long to wait for another program to close a file. It is far below the age at which a lock is abandoned. */
const MAX_IN_USE_MS = 2000;
// A folder is not empty while a file that was removed from it is still open.
const IN_USE_CODES = ["EPERM", "EACCES", "EBUSY", "ENOTEMPTY"];

export interface UpdateOptions {
  /** The most bytes that the file may hold, before and after. */
  readonly limit: number;
  /** For a file that people share: an existing one keeps its permissions, and a new one gets the usual ones. */
  readonly shared?: boolean;
}

/**
 * The one way to change a stored file: lock, read, change, write beside it, flush, compare, rename, flush
 * the folder. A crash leaves the old or the new content. `change` gets null for an absent file, and returns
 * null to write nothing. A link or special file at `path` is `not-regular`; a change by a writer that does
 * not take the lock is `changed`. The folder must exist.
 */
export async function updateFile(
  disk: Disk,
  path: string,
  options: UpdateOptions,
  change: (current: Uint8Array | null) => string | null,
): Promise<void> {
  await withLock(disk, dirname(path), (confirmLock) => {
    const before = readCurrent(disk, path, options.limit);
    const content = change(before);
    if (content === null) return;
    if (Buffer.byteLength(content) > options.limit) throw tooLarge(options.limit);
    const stats = before ? disk.lstatSync(path) : undefined;
    replaceFile(disk, path, content, {
      mode: options.shared ? stats && stats.mode & 0o777 : OWNER_ONLY,
      owner: stats,
      durable: true,
      beforeRename: () => {
        const now = readCurrent(disk, path, options.limit);
        if (now && before ? Buffer.compare(now, before) !== 0 : now !== before) throw fileFault("changed");
        confirmLock();
      },
    });
  });
}

/** What `updateFile` would be given: the bytes of a regular file that is not a link, or null if it is absent. */
export function readCurrent(disk: Disk, path: string, limit: number): Uint8Array | null {
  const stats = attempt(() => disk.lstatSync(path));
  if (stats instanceof Fault) {
    if (stats.reason === "missing") return null;
    throw stats;
  }
  if (!stats.isFile()) throw fileFault("not-regular");
  return readFile(disk, path, null, { limit, stable: true });
}

export interface WriteOptions {
  /** Exact permissions. Without them the umask decides. */
  readonly mode?: number;
  /** Whose file it stays, where the writer may give it away, as root may. */
  readonly owner?: Pick<FileStats, "uid" | "gid">;
  /** Flush to the disk, so that the file outlives a power cut. */
  readonly durable?: boolean;
}

/** Replaces a file in one step, with no lock: for a caller that is its only writer or holds the lock. */
export function replaceFile(
  disk: Disk,
  path: string,
  content: string,
  options: WriteOptions & { readonly beforeRename?: () => void },
): void {
  const temporary = temporaryBeside(path);
  try {
    createFile(disk, temporary, content, options);
    onceClosed(() => disk.renameSync(temporary, path), options.beforeRename);
  } catch (thrown) {
    attempt(() => disk.rmSync(temporary, { force: true }));
    throw asFault(thrown);
  }
  if (options.durable) flushFolder(disk, dirname(path));
}

/** Removes a file, if it is there. */
export function removeFile(disk: Disk, path: string): void {
  onceClosed(() => disk.rmSync(path, { force: true }));
}

/**
 * Runs a rename or a removal. Windows refuses those while another program has the file open, as readers and virus
 * scanners do for a moment, so there it is tried again. `check` runs before each try: that program may be a writer.
 */
export function onceClosed(step: () => void, check?: () => void): void {
  const deadline = performance.now() + MAX_IN_USE_MS;
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, 50)) {
    check?.();
    const refusal = attempt(step);
    if (!(refusal instanceof Fault)) return;
    const { code = "" } = (refusal.cause ?? {}) as { code?: string };
    if (process.platform !== "win32" || !IN_USE_CODES.includes(code)) throw refusal;
    if (performance.now() > deadline) {
      throw refusal.with({
        message: "is open in another program, or is protected",
        hint: "close it there, or check its permissions",
      });
    }
    // Callers rely on nothing else running between their check and the step, so the wait blocks.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
  }
}

export function temporaryBeside(path: string): string {
  return childPath(dirname(path), `.${basename(path)}.${crypto.randomUUID()}.tmp`);
}

/** Writes a file that must not exist yet. */
export function createFile(
  disk: Disk,
  path: string,
  content: string | Uint8Array,
  options: WriteOptions,
): void {
  const descriptor = disk.openSync(path, "wx", options.mode);
  try {
    const { owner } = options;
    if (owner) attempt(() => disk.fchownSync?.(descriptor, owner.uid, owner.gid));
    if (options.mode !== undefined) disk.fchmodSync(descriptor, options.mode);
    disk.writeFileSync(descriptor, content);
    if (options.durable) disk.fsyncSync(descriptor);
  } finally {
    disk.closeSync(descriptor);
  }
}

/** Makes a rename durable. The rename has happened either way, and Windows cannot do this, so it never fails. */
export function flushFolder(disk: Disk, folder: string): void {
  attempt(() => {
    const descriptor = disk.openSync(folder, "r");
    attempt(() => disk.fsyncSync(descriptor));
    disk.closeSync(descriptor);
  });
}
