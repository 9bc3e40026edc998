import { type Backend, destinationOf, refuseUnsupported, timedOut } from "@po-profiles/fallback-precedence";
import type { Environment } from "@po-profiles/profile-config";
import { cancellation, deepFreeze } from "@po-profiles/profile-diagnostics";
import { anthropic } from "./backends/anthropic.ts";
import { openai } from "./backends/openai.ts";
import type { WireFormat } from "./backends/wire-format.ts";
import { checkExecuteOptions, checkPrepared } from "./check-arguments.ts";
import { checkInputSize } from "./check-input-size.ts";
import { openRoute } from "./open-route.ts";
import { postRequest } from "./post-request.ts";
import { readReply } from "./read-reply.ts";
import type { ExecuteOptions, Reply } from "./reply.ts";
import type { PreparedRequest } from "./request.ts";

const WIRE_FORMATS: Readonly<Record<Backend, WireFormat>> = { anthropic, openai };

/** Sends a prepared request as it is. It reads no file, and of `env` only the credentials and the proxy. */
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
  const format = WIRE_FORMATS[model.backend];
  const destination = destinationOf(model, env);
  const { baseURL, key, defaultQuery, timeoutMs } = destination;
  const headers = format.headers(model, destination, env);
  const url = new URL(baseURL.replace(/\/$/, "") + format.path);
  url.search = new URLSearchParams(defaultQuery).toString();

  const reply = await untilStopped(timeoutMs, options.signal, async (stop) => {
    const { signal } = stop;
    const route = options.fetch ? { fetch: options.fetch } : await openRoute(url, env, signal);
    const call = { format, key, url, route, headers, deadline: Date.now() + timeoutMs, signal };
    const response = await postRequest(call, format.body(prepared));
    return delivering(options.onText, stop, (onText) => readReply(response, call, onText));
  });
  const truncated = checkInputSize(prepared, reply.usage);
  return deepFreeze(truncated ? { ...reply, diagnostics: [truncated] } : reply);
}

/** Ends the work at the time limit or the caller's signal. However it ends, all that it opened is closed. */
async function untilStopped<T>(
  timeoutMs: number,
  callerSignal: AbortSignal | undefined,
  work: (stop: AbortController) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const stopped = new Promise<never>((_, reject) =>
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason)),
  );
  const cancel = (): void => stop.abort(cancellation());
  const timer = setTimeout(() => stop.abort(timedOut()), timeoutMs);
  callerSignal?.addEventListener("abort", cancel);
  try {
    return await Promise.race([stopped, work(stop)]);
  } finally {
    clearTimeout(timer);
    callerSignal?.removeEventListener("abort", cancel);
    stop.abort();
  }
}

/**
 * Hands the pieces to `onText` in turn, without making the reader wait for it. A connection that is reset loses
 * whatever is still unread, which could be the end of a complete reply.
 */
async function delivering<T>(
  onText: ExecuteOptions["onText"],
  stop: AbortController,
  read: (onText: (text: string) => void) => Promise<T>,
): Promise<T> {
  const waiting: string[] = [];
  let delivered = Promise.resolve();
  const deliver = async (): Promise<void> => {
    for (const piece of waiting.splice(0)) if (!stop.signal.aborted) await onText?.(piece);
  };
  try {
    return await read((piece) => {
      if (waiting.push(piece) === 1)
        delivered = delivered.then(deliver).catch((thrown: unknown) => stop.abort(thrown));
    });
  } finally {
    await delivered;
  }
}
