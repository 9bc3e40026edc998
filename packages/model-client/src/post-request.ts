import { setTimeout as sleep } from "node:timers/promises";
import { type CallFacts, reasonOf, refused, silence, unreachable } from "./call-failures.ts";
import type { Route } from "./open-route.ts";
import { readErrorBody } from "./read-body.ts";

/** The pause before each retry, where the server asks for none. */
const RETRY_WAITS_MS = [500, 1000];
const MAX_RETRY_WAIT_MS = 60_000;

/** All that one call sends, but for its body. */
export interface HttpCall extends CallFacts {
  readonly url: URL;
  readonly route: Route;
  readonly headers: Readonly<Record<string, string>>;
  /** When the call times out, in epoch milliseconds. */
  readonly deadline: number;
  readonly signal: AbortSignal;
}

/** Sends the body until the server accepts it. A passing failure is retried, and a field of our own is amended. */
export async function postRequest(call: HttpCall, firstBody: object): Promise<Response> {
  const waits = [...RETRY_WAITS_MS];
  const amendments = new Set(call.format.amendments);
  let body = firstBody;

  /** Waits for the next try, or says that there is none. An answer now is worth more than a time-out later. */
  const pause = async (asked = Number.NaN): Promise<boolean> => {
    const usual = waits.shift();
    if (usual === undefined) return false;
    const wait = asked >= 0 ? asked : usual * (1 - Math.random() / 4);
    if (wait > Math.min(MAX_RETRY_WAIT_MS, call.deadline - Date.now())) return false;
    return sleep(wait, true, { signal: call.signal });
  };
  const amend = (reason: string): boolean =>
    [...amendments].some((amendment) => {
      const amended = amendment(body, reason);
      body = amended ?? body;
      return amended !== null && amendments.delete(amendment);
    });

  for (;;) {
    let response: Response;
    try {
      response = await send(call, body);
    } catch (thrown) {
      const silent = silence(thrown);
      if (!silent && (await pause())) continue;
      throw silent ?? unreachable(thrown, call.route.proxyVariable);
    }
    if (response.ok) return response;

    const { status, headers } = response;
    const { text, isWhole } = await readErrorBody(response);
    const reason = reasonOf(text);
    if ((status === 400 || status === 422) && amend(reason)) continue;
    if (isWhole && isPassing(response) && (await pause(askedWait(headers)))) continue;
    throw refused(status, reason, call);
  }
}

function send({ url, route: { fetch }, headers, signal }: HttpCall, body: object): Promise<Response> {
  return fetch(url.href, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "po-profiles", ...headers },
    body: JSON.stringify(body),
    // A redirect would take the conversation, if not the key, to a place that the model profile does not name.
    redirect: "manual",
    signal,
  });
}

function isPassing({ status, headers }: Response): boolean {
  const verdict = headers.get("x-should-retry");
  return verdict === null ? [408, 409, 429].includes(status) || status >= 500 : verdict === "true";
}

/** The milliseconds that a server wants before a retry, or NaN. */
function askedWait(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  const asked = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return asked.find((wait) => !Number.isNaN(wait)) ?? Number.NaN;
}
