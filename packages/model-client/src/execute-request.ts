import type { Environment } from "@po-profiles/profile-config";
import { cancellation, deepFreeze } from "@po-profiles/profile-diagnostics";
import type { BackendClient, Connection, ReplyPart } from "./backends/backend.ts";
import { BACKENDS, refuseUnsupported } from "./backends/catalog.ts";
import { callFailure, cutOff, timedOut } from "./call-failures.ts";
import { checkExecuteOptions, checkPrepared } from "./check-arguments.ts";
import { findDestination } from "./find-destination.ts";
import { guardedFetch } from "./guard-fetch.ts";
import type { ExecuteOptions, Reply } from "./reply.ts";
import type { PreparedRequest } from "./request.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** Sends a prepared request as it is. It reads no file, and of `env` only the profile's credentials. */
export async function executeRequest(
  prepared: PreparedRequest,
  env: Environment,
  options: ExecuteOptions = {},
): Promise<Reply> {
  checkPrepared(prepared);
  checkExecuteOptions(options);
  if (options.signal?.aborted) throw cancellation();
  const { model } = prepared;
  refuseUnsupported(model);
  const destination = findDestination(model, env);
  const client = await BACKENDS[model.backend].load();

  const timeout = Math.ceil((model.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000);
  return untilStopped(timeout, options.signal, (signal) => {
    // An SDK's own limit must not race ours: it would report a stalled error body as that error.
    const connection = {
      ...destination,
      fetch: guardedFetch(Date.now() + timeout),
      timeout: timeout + 1000,
      signal,
    };
    return collect(streamReply(client, prepared, connection), options.onText);
  });
}

/**
 * Ends the work at the time limit or the caller's signal, whatever it is waiting for. The SDKs' own limit
 * stops at the headers, and one of them sleeps through a signal between retries.
 */
async function untilStopped<T>(
  timeout: number,
  callerSignal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (callerSignal?.aborted) throw cancellation();
  const controller = new AbortController();
  const { signal } = controller;
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason)),
  );
  const cancel = (): void => controller.abort(cancellation());
  const timer = setTimeout(() => controller.abort(timedOut()), timeout);
  callerSignal?.addEventListener("abort", cancel);
  try {
    return await Promise.race([stopped, work(signal)]);
  } finally {
    clearTimeout(timer);
    callerSignal?.removeEventListener("abort", cancel);
  }
}

async function* streamReply(
  client: BackendClient,
  prepared: PreparedRequest,
  connection: Connection,
): AsyncIterable<ReplyPart> {
  let parts: AsyncIterable<ReplyPart> | undefined;
  try {
    parts = await client.send(prepared, connection);
    for await (const part of parts) {
      // Parts that had already arrived must not reach a caller who has been told that the call is over.
      if (connection.signal.aborted) return;
      yield part;
    }
  } catch (thrown) {
    throw callFailure(thrown, client.faultOf(thrown), {
      key: connection.key,
      isAccepted: parts !== undefined,
    });
  }
}

async function collect(parts: AsyncIterable<ReplyPart>, onText: ExecuteOptions["onText"]): Promise<Reply> {
  let text = "";
  let usage: Reply["usage"] = null;
  let finishReason: Reply["finishReason"] | undefined;
  for await (const part of parts) {
    usage = part.usage ?? usage;
    finishReason = part.finishReason ?? finishReason;
    if (!part.text) continue;
    text += part.text;
    await onText?.(part.text);
  }
  if (!finishReason) throw cutOff();
  return deepFreeze({ text, usage, finishReason });
}
