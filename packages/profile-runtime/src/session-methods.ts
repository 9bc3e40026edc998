import { DEFAULT_APP_NAME } from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
import { assertArgument } from "@po-profiles/profile-formats";
import type { SessionOf, SessionOptions } from "@po-profiles/profile-session";
import { isRequestShape } from "../generated/request.js";
import { freshCaller } from "./call.ts";
import { type RuntimeOptions, throughWatch } from "./options.ts";
import { readingMethods } from "./reading-methods.ts";
import type { Resolution, ResolveRequest, WatchEvent } from "./resolution.ts";
import type { Snapshot, SnapshotOptions } from "./snapshot.ts";

export type Session = SessionOf<Resolution>;

export interface SessionMethods {
  /** Puts a resolution to use. A switch replaces the request's `profile`, and keeps the rest. */
  openSession(request?: ResolveRequest, options?: SessionOptions): Promise<Session>;
  /** Reads everything once, for a server. See `Snapshot`. */
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;
  /** Calls the listener on each real change, and at once if the files are broken already. The result stops it. */
  watch(request: ResolveRequest | undefined, listener: (event: WatchEvent) => void): Promise<() => void>;
}

// Sessions, snapshots and watching are loaded on first use, so that a host that only resolves does not wait for them.
export function sessionMethods(options: RuntimeOptions): SessionMethods {
  return {
    async openSession(request = {}, sessionOptions = {}) {
      assertArgument(isRequestShape, request, "the request");
      const { openSession } = await import("@po-profiles/profile-session");
      const reading = readingMethods(freshCaller(options));
      return openSession<Resolution>(
        {
          appName: options.appName ?? DEFAULT_APP_NAME,
          env: options.env ?? process.env,
          resolve: (profile, signal) => reading.resolve({ ...request, profile, signal }),
          listPersonas: async () => (await reading.list()).personas,
        },
        request,
        sessionOptions,
      );
    },

    snapshot: async (snapshotOptions = {}) =>
      (await import("./snapshot.ts")).takeSnapshot(options, snapshotOptions),

    async watch(request = {}, listener) {
      assertArgument(isRequestShape, request, "the request");
      if (typeof listener !== "function")
        throw failure("invalid-option", { message: "watch takes a request and a listener" });
      const { watchReads } = await import("@po-profiles/profile-watch");
      const { stop } = await watchReads(
        { fs: options.fs, signal: request.signal },
        (watched) => readingMethods(freshCaller(throughWatch(options, watched))).resolve(request),
        ({ value, error }, isFirst) => {
          if (!isFirst || error) listener({ resolution: value, error });
        },
      );
      return stop;
    },
  };
}
