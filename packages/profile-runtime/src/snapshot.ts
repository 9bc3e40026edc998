import { asProfileError, ProfileError } from "@po-profiles/profile-diagnostics";
import { assertArgument } from "@po-profiles/profile-formats";
import { reloading } from "@po-profiles/profile-watch";
import { isRequestShape } from "../generated/request.js";
import { isSnapshotOptionSet } from "../generated/snapshot-options.js";
import { type Caller, freshCaller } from "./call.ts";
import { fetchLoaders, type Held, holdSound } from "./hold-sources.ts";
import type { RuntimeOptions } from "./options.ts";
import { type PromptMethods, promptMethods } from "./prompt-methods.ts";
import { type ReadingMethods, readingMethods } from "./reading-methods.ts";
import type { CallOptions, Resolution, ResolveRequest } from "./resolution.ts";

export interface SnapshotEvent {
  /** Null where all was read. Otherwise it names what keeps its last good value and each persona that newly fails, or why the reload failed. */
  readonly error: ProfileError | null;
}

export interface SnapshotOptions extends CallOptions {
  /** Reloads whenever the files that it read have changed and settled. It keeps the process alive until `close`. */
  readonly watch?: boolean | undefined;
  /** Called after each reload. */
  readonly onChange?: ((event: SnapshotEvent) => void) | undefined;
}

/** Everything, read once. It answers as the runtime does, with no file access. */
export interface Snapshot extends ReadingMethods, PromptMethods, AsyncDisposable {
  /** Reads everything again, `{ names, load }` sources included. If it rejects, the answers stay as they were. */
  refresh(options?: CallOptions): Promise<void>;
  /** Stops watching. It goes on answering from what it has. */
  close(): Promise<void>;
}

export async function takeSnapshot(options: RuntimeOptions, given: SnapshotOptions): Promise<Snapshot> {
  assertArgument(isSnapshotOptionSet, given, "the snapshot's options object");
  const { watch = false, onChange, signal } = given;
  // Fetching is apart from reading files, so that a loader which fails or hangs holds up no reload.
  let fetched = await fetchLoaders(options, undefined, signal);
  let [started, newest] = [0, 0];
  async function fetchAgain(request: CallOptions): Promise<void> {
    const number = (started += 1);
    const next = await fetchLoaders(options, fetched, request.signal);
    if (number > newest) [fetched, newest] = [next, number];
  }

  const { current, refresh, close } = await reloading<Held>(
    { watch, fs: options.fs },
    (load) => holdSound(options, fetched, load),
    ({ problems: [first, ...rest] }, error) =>
      onChange?.({ error: error ?? (first ? new ProfileError([first, ...rest]) : null) }),
  );
  const run: Caller = async (request, work, report) => current().run(request, work, report);
  const reading = readingMethods(run);
  const resolve = (request?: ResolveRequest): Promise<Resolution> => {
    try {
      return current().resolve(request);
    } catch (thrown) {
      return Promise.reject(asProfileError(thrown));
    }
  };
  return {
    ...reading,
    ...promptMethods(options, run),
    resolve: resolve as ReadingMethods["resolve"],
    check: async (request) => Object.freeze([...current().stale, ...(await reading.check(request))]),
    readPrompt: (file) => promptMethods(options, freshCaller(options)).readPrompt(file),
    async refresh(request = {}) {
      assertArgument(isRequestShape, request, "the request");
      await refresh(() => fetchAgain(request));
    },
    close: async () => close(),
    [Symbol.asyncDispose]: async () => close(),
  };
}
