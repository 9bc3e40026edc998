import { error, failure, ProfileError } from "@po-profiles/profile-diagnostics";
import type { SdkFault } from "./backends/backend.ts";

const MAX_QUOTED_CHARACTERS = 500;

export function timedOut(): ProfileError {
  return failure("timed-out", {
    message: "the reply was not complete within the time limit",
    hint: "try again, or raise timeout_seconds in the model profile",
  });
}

export function cutOff(): ProfileError {
  return failure("reply-incomplete", {
    message: "the stream ended, or could not be read, before the reply was complete",
    hint: "try again; if it never completes, check the model profile's backend and endpoint",
  });
}

/** What an SDK threw, as our error. The original is not kept as a cause: it may hold the key. */
export function callFailure(
  thrown: unknown,
  fault: SdkFault | null,
  { key, isAccepted }: { readonly key: string | null; readonly isAccepted: boolean },
): ProfileError {
  if (fault?.kind === "refused") return refusal(fault.status, fault.message, key);
  const code = systemCode(thrown);
  if (fault || code === "UND_ERR_BODY_TIMEOUT") {
    return failure("timed-out", {
      message: "the provider was silent for too long",
      hint: "try again, and check the network and the model profile's endpoint",
    });
  }
  if (isAccepted) return cutOff();
  // The SDKs wrap what `fetch` throws, so this came before it.
  if (thrown instanceof TypeError) {
    return failure("provider-error", {
      message: "the SDK could not build the request",
      hint: "unset OPENAI_CUSTOM_HEADERS or ANTHROPIC_CUSTOM_HEADERS if it is malformed: it is parsed, though never sent",
    });
  }
  return failure("provider-error", {
    message: `the provider could not be reached${code ? ` (${code})` : ""}`,
    hint: "check the network, the model profile's endpoint, and that the server is running",
  });
}

function refusal(status: number | undefined, sdkMessage: string, key: string | null): ProfileError {
  // Servers do repeat the key that they refuse, and the SDKs may quote their JSON as it is.
  const spellings = key === null ? [] : [JSON.stringify(key).slice(1, -1), key];
  const said = spellings
    .reduce((text, spelling) => text.replaceAll(spelling, "<key>"), sdkMessage)
    .replace(/^\d{3} (?:status code \(no body\))?/, "")
    .replaceAll(/\s+/g, " ")
    .trim();
  const quoted = said.length > MAX_QUOTED_CHARACTERS ? `${said.slice(0, MAX_QUOTED_CHARACTERS)}…` : said;
  const lead =
    status === undefined ? "the provider failed during its reply" : `the provider answered ${status}`;
  const problem = { message: quoted ? `${lead}: ${quoted}` : lead, hint: remedy(status, key !== null) };
  return new ProfileError([error("provider-error", problem)], status);
}

function remedy(status: number | undefined, hadKey: boolean): string {
  if (status === undefined || status === 408 || status === 429 || status >= 500) return "try again later";
  if (status < 400) return "redirects are not followed: set endpoint to the final URL";
  if (status === 404) return "check the model profile's model and endpoint";
  if (status !== 401 && status !== 403)
    return "check the model profile's settings, and the size of the prompt";
  return hadKey ? "check the key" : "no key was sent: name its variable with api_key_env";
}

/** Such as `ECONNREFUSED`, which lies a few causes down. */
function systemCode(thrown: unknown): string | undefined {
  if (!(thrown instanceof Error)) return undefined;
  const { code, cause } = thrown as NodeJS.ErrnoException;
  return typeof code === "string" ? code : systemCode(cause);
}
