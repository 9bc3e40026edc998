import type { ModelProfile } from "@po-profiles/fallback-precedence";
import { type Environment, variable } from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Connection } from "./backends/backend.ts";
import { BACKENDS } from "./backends/catalog.ts";

export type Destination = Pick<Connection, "baseURL" | "key" | "accountHeaders">;

// Some keys are valid variable names, so only a name that is plainly one is repeated in a message.
const PLAIN_NAME = /^[A-Z]+\d{0,2}(?:_[A-Z]*\d{0,2})+$/;

/** The vendor's variables serve the vendor's endpoint alone. Throws `credential-missing`. */
export function findDestination(model: ModelProfile, env: Environment): Destination {
  const { endpoint, apiKeyEnv } = model;
  if (endpoint !== undefined)
    return { baseURL: endpoint, key: apiKeyEnv ? readKey(env, apiKeyEnv) : null, accountHeaders: {} };

  const { vendorURL, keyVariable, accountVariables } = BACKENDS[model.backend];
  const headers = Object.entries(accountVariables).flatMap(([header, name]) => {
    const value = readHeaderValue(env, name);
    return value ? [[header, value] as const] : [];
  });
  const key = readKey(env, apiKeyEnv ?? keyVariable);
  return { baseURL: vendorURL, key, accountHeaders: Object.fromEntries(headers) };
}

function readKey(env: Environment, name: string): string {
  const key = readHeaderValue(env, name);
  if (key) return key;
  throw failure("credential-missing", {
    message: `the model profile needs a key, and ${nameVariable(name)} is not set, or is empty`,
    hint: "set it in the caller's own environment: a persona's env does not count",
  });
}

function readHeaderValue(env: Environment, name: string): string {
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
