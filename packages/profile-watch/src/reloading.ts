import { type FileSystem, untilSettled } from "@po-profiles/profile-confinement";
import { atTheEdge, type DiagnosticCode, failure, type ProfileError } from "@po-profiles/profile-diagnostics";
import { type Watch, type Watched, watchReads } from "./watch-reads.ts";

export interface Load<Value> {
  /** The value that this load will replace. */
  readonly earlier: Value | undefined;
  /** Gives a file system whose reads are watched. Undefined where nothing is. */
  readonly watched: ((fs: FileSystem | undefined) => FileSystem) | undefined;
}

/** A value that each reload replaces whole. */
export interface Reloading<Value> {
  /** Throws where the last reload found that there can be none. */
  readonly current: () => Value;
  /** Runs `prepare`, then reloads. Rejects if either fails. */
  readonly refresh: (prepare: () => Promise<void>) => Promise<void>;
  readonly close: () => void;
}

// These say nothing of the files, so the value that we have is still the best that is known.
const PASSING: readonly DiagnosticCode[] = ["read-failed", "source-failed", "watch-failed"];

/** Loads a value, and again on request or, with `watch`, whenever files that it read have changed and settled. */
export async function reloading<Value extends object>(
  { watch, fs }: { readonly watch: boolean; readonly fs: FileSystem | undefined },
  load: (load: Load<Value>) => Promise<Value>,
  onReload: (value: Value, error: ProfileError | null) => void,
): Promise<Reloading<Value>> {
  let loaded: Value | undefined;
  let fatal: ProfileError | null = null;
  let isClosed = false;

  const read = (watched?: Load<Value>["watched"]): Promise<Value> =>
    untilSettled(() => load({ earlier: loaded, watched }));

  function deliver({ value, error }: Watched<Value>, isFirst: boolean): void {
    if (!error && value) loaded = value;
    if (!error || !PASSING.includes(error.code)) fatal = error;
    if (!isFirst && loaded && !isClosed) onReload(loaded, error);
  }

  const loader = watch
    ? await watchReads<Value>({ fs, fingerprint: (value) => value }, read, deliver)
    : await onRequest(read, deliver);
  const close = (): void => {
    isClosed = true;
    loader.stop();
  };
  if (!loaded) {
    close();
    throw (await loader.refresh()).error;
  }
  return {
    current() {
      if (fatal) throw fatal;
      return loaded as Value;
    },
    async refresh(prepare) {
      if (isClosed)
        throw failure("session-closed", { message: "the snapshot is closed", hint: "take a new one" });
      await prepare().catch((thrown: unknown) => {
        const error = atTheEdge(thrown);
        if (loaded && !isClosed && error.code !== "cancelled") onReload(loaded, error);
        throw error;
      });
      const { error } = await loader.refresh();
      if (error) throw error;
    },
    close,
  };
}

/** A `Watch` that watches nothing. Its reads run one at a time, so that an older one never replaces a newer. */
async function onRequest<Value>(
  read: () => Promise<Value>,
  deliver: (outcome: Watched<Value>, isFirst: boolean) => void,
): Promise<Watch<Value>> {
  const readOnce = async (isFirst: boolean): Promise<Watched<Value>> => {
    const outcome = await read().then(
      (value) => ({ value, error: null }),
      (thrown: unknown) => ({ value: null, error: atTheEdge(thrown) }),
    );
    deliver(outcome, isFirst);
    return outcome;
  };
  let latest = readOnce(true);
  let isStopped = false;
  await latest;
  return {
    refresh: () => (isStopped ? latest : (latest = Promise.allSettled([latest]).then(() => readOnce(false)))),
    stop: () => void (isStopped = true),
  };
}
