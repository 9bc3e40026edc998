import { isRequestShape } from "../generated/request.js";
import type { Caller } from "./call.ts";
import { readingMethods } from "./reading-methods.ts";
import type { Resolution, ResolveRequest } from "./resolution.ts";

// A host's model ids come from its callers, so the requests that hold them are not few by nature.
const MAX_REQUESTS = 20_000;

export interface Answers {
  readonly run: Caller;
  readonly resolve: (request?: ResolveRequest) => Promise<Resolution>;
}

/** For sources that never change. Answers are frozen, so each can be given again. A failure is not remembered. */
export function rememberAnswers(run: Caller): Answers {
  const methods = readingMethods(run);
  const resolve = (request: ResolveRequest): Promise<Resolution> => methods.resolve(request);
  const byName = new Map<unknown, Promise<Resolution>>();
  const byRequest = new Map<unknown, Promise<Resolution>>();
  // Work that depends on no argument, such as listing, is the same function at each call.
  const byWork = new WeakMap<object, Promise<unknown>>();

  async function remember<Key, T>(
    known: { set(key: Key, answer: Promise<T>): unknown },
    key: Key,
    answer: Promise<T>,
  ): Promise<T> {
    const value = await answer;
    if (byRequest.size >= MAX_REQUESTS) byRequest.clear();
    known.set(key, answer);
    return value;
  }

  return {
    run(request, work, report) {
      if (report || !isLive(request)) return run(request, work, report);
      return (byWork.get(work) ?? remember(byWork, work, run(request, work))) as Promise<never>;
    },
    resolve(request = {}) {
      if (!isLive(request)) return resolve(request);
      const { profile, modelProfile, hostModel, prefill } = request;
      if (modelProfile === undefined && !hostModel && !prefill)
        return byName.get(profile) ?? remember(byName, profile, resolve(request));
      const example = prefill?.kind === "profile" ? [prefill.profileId] : prefill?.kind;
      const key = JSON.stringify({
        profile,
        modelProfile,
        provider: hostModel?.provider,
        id: hostModel?.id,
        example,
      });
      return byRequest.get(key) ?? remember(byRequest, key, resolve(request));
    },
  };
}

/** Any other request is for the usual path to refuse. */
function isLive(request: ResolveRequest): boolean {
  const given: unknown = request;
  return isRequestShape(given) && !request.signal?.aborted;
}
