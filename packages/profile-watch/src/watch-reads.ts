import type { FileSystem } from "@po-profiles/profile-confinement";
import { atTheEdge, cancellation, ProfileError } from "@po-profiles/profile-diagnostics";
import { assertWatchable, ReadWatcher } from "./read-watcher.ts";

// An editor's save is several events: emptying, writing, renaming. They are taken as one.
const QUIET_MS = 120;
// Files that never settle are read after this long, and a few such reads are tried for one that is undisturbed.
const MAX_DELAY_MS = 2000;
const MAX_DISTURBED_READS = 5;
// How long the system may take to tell of a change. macOS gathers its events first.
const EVENT_LAG_MS = process.platform === "darwin" ? 60 : 5;
// No event says that a disk works again.
const RETRY_MS = 1000;

export interface Watched<Value> {
  /** The last good value. Null only if there has been none. */
  readonly value: Value | null;
  readonly error: ProfileError | null;
}

export interface WatchOptions<Value> {
  readonly fs?: FileSystem | undefined;
  /** An abort stops the watch. */
  readonly signal?: AbortSignal | undefined;
  /** The listener is not told of a value whose fingerprint is the last one's. Default: its JSON. */
  readonly fingerprint?: (value: Value) => unknown;
}

/**
 * Reads through `watched()`, and through `watched(other)` for any other file system. Its result is dropped if the files
 * changed meanwhile, so it should change nothing itself.
 */
export type Read<Value> = (watched: (other?: FileSystem) => FileSystem) => Promise<Value>;

export interface Watch<Value> {
  /** Reads again now. It settles once a read that began after this call has been delivered, or at `stop`. */
  readonly refresh: () => Promise<Watched<Value>>;
  /** Leaves no handle and no timer. */
  readonly stop: () => void;
}

/**
 * Runs `read` again whenever something changes that it looked at, absent files included. The listener is told of
 * the first outcome, before this settles, and of each different one.
 */
export async function watchReads<Value>(
  { fs, signal, fingerprint = JSON.stringify }: WatchOptions<Value>,
  read: Read<Value>,
  listener: (outcome: Watched<Value>, isFirst: boolean) => void,
): Promise<Watch<Value>> {
  let watchers: ReadWatcher[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The first and the last change that no delivered read has seen. */
  let changes: { readonly first: number; readonly last: number } | undefined;
  let latest: Watched<Value> = { value: null, error: null };
  let told: { readonly fingerprint: unknown } | undefined;
  const waiting: { readonly resolve: () => void; readonly reject: (thrown: unknown) => void }[] = [];
  let disturbedReads = 0;
  let state: "idle" | "reading" | "disturbed" | "stopped" = "idle";

  function onChange(): void {
    changes = { first: changes?.first ?? Date.now(), last: Date.now() };
    if (state === "reading") state = "disturbed";
    else if (state === "idle") readOnceSettled();
  }

  function readOnceSettled(): void {
    if (changes) readIn(Math.min(changes.last + QUIET_MS, changes.first + MAX_DELAY_MS) - Date.now());
  }

  function readIn(milliseconds: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => void readNow(), Math.min(Math.max(0, milliseconds), RETRY_MS));
  }

  /** One read, and whether the files changed while it ran. */
  async function readOnce(): Promise<{ outcome: Value | ProfileError; isDisturbed: boolean }> {
    for (const watcher of watchers) watcher.close();
    watchers = [];
    const watched = (other = fs): FileSystem => {
      const watcher = new ReadWatcher(other, onChange);
      if (state === "stopped") watcher.close();
      watchers.push(watcher);
      return watcher.fs;
    };
    const outcome = await (async () => read(watched))().catch(atTheEdge);
    await new Promise((resume) => setTimeout(resume, EVENT_LAG_MS));
    return { outcome, isDisturbed: state === "disturbed" };
  }

  async function readNow(): Promise<void> {
    const served = waiting.length;
    state = "reading";
    const { outcome, isDisturbed } = await readOnce();
    if (isStopped()) return;
    state = "idle";
    if (isDisturbed) {
      readOnceSettled();
      if (changes && Date.now() >= changes.first + MAX_DELAY_MS) disturbedReads += 1;
      if (disturbedReads < MAX_DISTURBED_READS) return;
    }
    disturbedReads = 0;
    clearTimeout(timer);
    changes = undefined;
    if (isDisturbed) onChange();
    else if (outcome instanceof ProfileError && outcome.code === "read-failed") readIn(RETRY_MS);
    const callers = waiting.splice(0, served);
    if (waiting.length > 0) readIn(0);
    try {
      deliver(outcome);
    } catch (thrown) {
      // The listener's own failure goes to whoever awaits this read, or else is an unhandled rejection.
      if (callers.length === 0) throw thrown;
      for (const { reject } of callers) reject(thrown);
    }
    for (const { resolve } of callers) resolve();
  }

  function deliver(outcome: Value | ProfileError): void {
    const previous = told;
    const isError = outcome instanceof ProfileError;
    latest = isError ? { value: latest.value, error: outcome } : { value: outcome, error: null };
    told = { fingerprint: isError ? JSON.stringify(outcome) : fingerprint(outcome) };
    if (!previous || previous.fingerprint !== told.fingerprint) listener(latest, !previous);
  }

  async function refresh(): Promise<Watched<Value>> {
    if (state === "idle") readIn(0);
    if (!isStopped()) await new Promise<void>((resolve, reject) => waiting.push({ resolve, reject }));
    return latest;
  }

  function isStopped(): boolean {
    return state === "stopped";
  }

  function stop(): void {
    state = "stopped";
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
    for (const { resolve } of waiting.splice(0)) resolve();
    signal?.removeEventListener("abort", stop);
  }

  assertWatchable(fs);
  if (signal?.aborted) throw cancellation();
  signal?.addEventListener("abort", stop);
  try {
    await refresh();
    if (!told) throw cancellation();
  } catch (thrown) {
    stop();
    throw thrown;
  }
  return { refresh, stop };
}
