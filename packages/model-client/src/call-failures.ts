import { error, failure, ProfileError } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import type { WireFormat } from "./backends/wire-format.ts";

const MAX_QUOTED_CHARACTERS = 500;
const MAX_REASON_DEPTH = 6;
/** Where servers put the reason, in the order in which to look. */
const REASON_KEYS = ["error", "errors", "message", "Message", "detail", "msg"];

/** What a failure's wording needs to know of the call. */
export interface CallFacts {
  readonly format: WireFormat;
  readonly key: string | null;
}

/** The reason in an error of any common shape, after the field that it blames, or "". */
export function reasonIn(value: unknown, depth = 0): string {
  if (typeof value === "string") return value;
  if (depth > MAX_REASON_DEPTH) return "";
  const inner = (values: readonly unknown[]): string[] =>
    values.map((one) => reasonIn(one, depth + 1)).filter(Boolean);
  if (Array.isArray(value)) return inner(value).join("; ");
  if (!isMapping(value)) return "";
  // A bare `error` beside a message is only the status in words.
  const keys = typeof value["error"] === "string" ? [...REASON_KEYS.slice(1), "error"] : REASON_KEYS;
  const [reason = ""] = inner(keys.map((key) => value[key]));
  const field = Array.isArray(value["loc"]) ? inner(value["loc"]).join(".") : value["param"];
  return reason && field && typeof field === "string" && !reason.includes(field)
    ? `${field}: ${reason}`
    : reason;
}

/** The reason in an error's body, or else the body itself. */
export function reasonOf(body: string): string {
  try {
    return reasonIn(JSON.parse(body)) || body;
  } catch {
    return body;
  }
}

/** The server refused the request. A status below 300 came with something other than a stream. */
export function refused(status: number, reason: string, call: CallFacts): ProfileError {
  const lead = `the provider answered ${status}${status < 300 ? ", but not with a stream" : ""}`;
  const problem = { message: quoting(lead, reason, call), hint: remedy(status, reason, call) };
  return new ProfileError([error("provider-error", problem)], status);
}

export function failedInReply(reason: string, call: CallFacts): ProfileError {
  return failure("provider-error", {
    message: quoting("the provider failed during its reply", reason, call),
    hint: "if that reason is a passing one, try again",
  });
}

export function noReply(body: string, call: CallFacts): ProfileError {
  const message = quoting("the provider's answer holds no streamed reply", body, call);
  return failure("reply-incomplete", { message, hint: checkEndpoint(call) });
}

export function cutOff(): ProfileError {
  return failure("reply-incomplete", {
    message: "the stream ended, or could not be read, before the reply was complete",
    hint: "try again; if it never completes, check the model profile's backend and endpoint",
  });
}

export function overLimit(what: string): ProfileError {
  return failure("reply-incomplete", {
    message: `the reply passed the limit of ${what}`,
    hint: "set max_tokens in the model profile; if it is set, the server is at fault",
  });
}

/** The failure to report if `fetch` gave up on a silent server, or null. */
export function silence(thrown: unknown): ProfileError | null {
  if (!/^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/.test(systemCode(thrown) ?? "")) return null;
  return failure("timed-out", {
    message: "the provider was silent for too long",
    hint: "try again, and check the network and the model profile's endpoint",
  });
}

/** What `fetch` threw is not kept as a cause, since it may hold the key. */
export function unreachable(thrown: unknown, proxyVariable: string | undefined): ProfileError {
  const code = systemCode(thrown);
  return failure("provider-error", {
    message: `the provider could not be reached${code ? ` (${code})` : ""}`,
    hint: proxyVariable
      ? `check the proxy in ${proxyVariable} and its password, NO_PROXY, and the model profile's endpoint`
      : "check the network, the model profile's endpoint, and that the server is running",
  });
}

function quoting(lead: string, said: string, { key }: CallFacts): string {
  // Servers do repeat the key that they refuse, and their JSON may be quoted as it is.
  const spellings = key === null ? [] : [JSON.stringify(key).slice(1, -1), key];
  const line = spellings
    .reduce((text, spelling) => text.replaceAll(spelling, "<key>"), said)
    .replaceAll(/\s+/g, " ")
    .trim();
  if (line === "") return lead;
  return `${lead}: ${line.slice(0, MAX_QUOTED_CHARACTERS)}${line.length > MAX_QUOTED_CHARACTERS ? "…" : ""}`;
}

function remedy(status: number, reason: string, call: CallFacts): string {
  if (status < 300 || status === 405 || status === 501) return checkEndpoint(call);
  if (status < 400) return "redirects are not followed: set endpoint to the final URL";
  if (status === 404) return /model/i.test(reason) ? "check the model profile's model" : checkEndpoint(call);
  if (status === 408 || status === 429 || status >= 500) return "try again later";
  if (status !== 401 && status !== 403)
    return "check the model profile's settings, and the size of the prompt";
  return call.key === null ? "no key was sent: name its variable with api_key_env" : "check the key";
}

function checkEndpoint({ format }: CallFacts): string {
  return `check the model profile's backend and endpoint: ${format.path} is added to the endpoint, so ${format.baseUrlAdvice}`;
}

/** Such as `ECONNREFUSED`, which lies a few causes down. */
function systemCode(thrown: unknown): string | undefined {
  if (!(thrown instanceof Error)) return undefined;
  const { code, cause } = thrown as NodeJS.ErrnoException;
  const tunnelStatus = /^Proxy response \((\d+)\)/.exec(thrown.message)?.[1];
  if (tunnelStatus) return `the proxy answered ${tunnelStatus}`;
  return typeof code === "string" ? code : systemCode(cause);
}
