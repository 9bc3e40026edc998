import type { FileSystem } from "@po-profiles/profile-confinement";
import { asProfileError, cancellation, ProfileError } from "@po-profiles/profile-diagnostics";
import { ReadWatcher } from "./read-watcher.ts";

// An editor's save is several events: emptying, writing, renaming. They are taken as one.
const QUIET_MS = 120;
const MAX_DELAY_MS = 2000;

export interface Watched<Value> {
  /** The last good value. Null only if there has been none. */
  readonly value: Value | null;
  readonly error: ProfileError | null;
}

/**
 * Runs `read` again whenever something changes that it looked at, absent files included, and tells the
 * listener of the first outcome and of each different one. The result, or an abort, stops it and leaves no handle.
 */
export async function watchReads<Value>(
  { fs, signal }: { readonly fs?: FileSystem; readonly signal?: AbortSignal },
  read: (watchedFs: FileSystem) => Promise<Value>,
  listener: (outcome: Watched<Value>, isFirst: boolean) => void,
): Promise<() => void> {
  let watcher: ReadWatcher | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let changedAt: number | undefined;
  let value: Value | null = null;
  let told: string | undefined;
  let isStopped = false;

  function onChange(): void {
    changedAt ??= Date.now();
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), Math.min(QUIET_MS, changedAt + MAX_DELAY_MS - Date.now()));
  }

  async function refresh(): Promise<void> {
    changedAt = undefined;
    watcher?.close();
    const mine = new ReadWatcher(fs, onChange);
    watcher = mine;
    const outcome = await read(mine.fs).catch(asProfileError);
    if (isStopped || watcher !== mine) return;

    const error = outcome instanceof ProfileError ? outcome : null;
    if (!(outcome instanceof ProfileError)) value = outcome;
    const [previous, latest] = [told, JSON.stringify(outcome)];
    told = latest;
    if (latest !== previous) listener({ value, error }, previous === undefined);
  }

  function stop(): void {
    isStopped = true;
    clearTimeout(timer);
    watcher?.close();
    signal?.removeEventListener("abort", stop);
  }

  if (signal?.aborted) throw cancellation();
  signal?.addEventListener("abort", stop);
  try {
    await refresh();
  } catch (thrown) {
    stop();
    throw thrown;
  }
  return stop;
}
