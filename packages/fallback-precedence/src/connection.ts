import { callerEnvironment, type Environment, variable, variableNames } from "@po-profiles/profile-config";
import { failure, HINTS, type ProfileError } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import type { Backend, ModelProfile } from "./model-profile.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;
const PLACEHOLDER_KEY = "no-key";
// Some keys are valid variable names, so only a name that is plainly one is repeated in a message.
const PLAIN_NAME = /^[A-Z]+\d{0,2}(?:_[A-Z]*\d{0,2})+$/;
/** OpenAI's own hosts, and its models on Azure. */
const OPENAI_HOST = /\.openai(?:\.azure)?\.com$/;

const VENDORS: Readonly<Record<Backend, { readonly url: string; readonly keyVariable: string }>> = {
  anthropic: { url: "https://api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY" },
  openai: { url: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" },
};

/** Where a model profile's calls go, and as whom, for the backend's official SDK. */
export interface Connection {
  readonly baseURL: string;
  /** For an endpoint without `api_key_env` this is a placeholder, which keeps an SDK from using the vendor's key. */
  readonly apiKey: string;
  readonly timeoutMs: number;
  /** Present where the endpoint ends in `?api-version=…`, which `baseURL` leaves out. */
  readonly defaultQuery?: Readonly<Record<string, string>>;
}

/** A connection whose key is null where none is to be sent. */
export type Destination = Omit<Connection, "apiKey"> & { readonly key: string | null };

/** The credential rule: a vendor's key goes to that vendor alone. Throws `credential-missing`. */
export function destinationOf(model: ModelProfile, env: Environment): Destination {
  const { endpoint, apiKeyEnv, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = model;
  const vendor = VENDORS[model.backend];
  const keyVariable = apiKeyEnv ?? (endpoint === undefined ? vendor.keyVariable : undefined);
  const [baseURL = "", query] = (endpoint ?? vendor.url).split("?");
  return {
    baseURL,
    key: keyVariable === undefined ? null : readKey(env, keyVariable),
    timeoutMs: Math.ceil(timeoutSeconds * 1000),
    ...(query && { defaultQuery: Object.fromEntries(new URLSearchParams(query)) }),
  };
}

/** Where to send a model profile's calls, and with which key. Throws `credential-missing`. */
export function connectionOf(model: ModelProfile | null, env: Environment = process.env): Connection {
  if (model === null) throw noModelProfile();
  if (!isMapping(model) || !Object.hasOwn(VENDORS, model.backend) || !isMapping(env)) {
    throw failure("invalid-option", {
      message: "connectionOf takes a model profile, and optionally an object of variables",
      hint: "pass the model of a resolution",
    });
  }
  const { key, ...rest } = destinationOf(model, withoutPersonaValues(env));
  return { ...rest, apiKey: key ?? PLACEHOLDER_KEY };
}

/** OpenAI refuses the old name where it cannot use it. Other servers may ignore the new one without a word. */
export function tokenLimitField({ endpoint }: ModelProfile): "max_completion_tokens" | "max_tokens" {
  const isOpenAi = endpoint === undefined || OPENAI_HOST.test(new URL(endpoint).hostname);
  return isOpenAi ? "max_completion_tokens" : "max_tokens";
}

export function noModelProfile(): ProfileError {
  return failure("model-profile-not-found", {
    message: "nothing names a model profile",
    hint: HINTS.nameModel,
  });
}

/** The failure of a call that passes its connection's `timeoutMs`. */
export function timedOut(): ProfileError {
  return failure("timed-out", {
    message: "the reply was not complete within the time limit",
    hint: "try again, or raise timeout_seconds in the model profile",
  });
}

/** A persona's `env` supplies no key. The application's name is not known here, so every session's record counts. */
function withoutPersonaValues(env: Environment): Environment {
  return Object.keys(env)
    .flatMap((name) => /^(.+)_PROFILE_RECORD$/.exec(name)?.[1] ?? [])
    .reduce((rest, appName) => callerEnvironment(rest, variableNames(appName)), env);
}

function readKey(env: Environment, name: string): string {
  const key = readHeaderValue(env, name);
  if (key) return key;
  throw failure("credential-missing", {
    message: `the model profile needs a key, and ${nameVariable(name)} is not set, or is empty`,
    hint: "set it in the caller's own environment: a persona's env does not count",
  });
}

/** A variable's value as a header can carry it, or "". Throws `credential-missing`. */
export function readHeaderValue(env: Environment, name: string): string {
  const value = variable(env, name)?.trim() ?? "";
  // Left to `fetch`, this would be an error that quotes the value.
  if (/[^\x20-\x7e]/.test(value)) {
    throw failure("credential-missing", {
      message: `${nameVariable(name)} holds a line break, or another character that a header cannot carry`,
      hint: "set it to the value alone",
    });
  }
  return value;
}

function nameVariable(name: string): string {
  return PLAIN_NAME.test(name) ? name : "the variable that api_key_env names";
}
