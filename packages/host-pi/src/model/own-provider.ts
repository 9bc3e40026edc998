// A model profile with its own endpoint or key becomes a provider of Pi's, which knows no other key.
import { connectionOf, type ModelProfile } from "@po-profiles/profile-runtime";
import { tokenLimitField } from "@po-profiles/profile-runtime/adapter";
import { givenThinkingLevel } from "../command-line.ts";
import {
  type PiApi,
  type PiContext,
  type PiModel,
  type PiModelRegistry,
  THINKING_LEVELS,
} from "../pi-api.ts";

/** A model for Pi to run on, and its key if the provider is ours. */
export interface ModelRoute {
  readonly model: PiModel;
  readonly apiKey?: string;
}

const OWN_PREFIX = "po-";
const VENDOR_HOSTS = ["api.openai.com", "api.anthropic.com"];

// What Pi itself assumes of a model in `models.json` that does not say.
const CONTEXT_WINDOW = 128_000;
const MAX_REPLY_TOKENS = 16_384;

/** Pi rebuilds its model list at each registration, so none is repeated. */
const registered = new WeakMap<PiApi, Map<string, ModelRoute>>();

export function ownProviderOf({ id }: ModelProfile): string {
  return OWN_PREFIX + id;
}

export function isOurs({ provider }: PiModel): boolean {
  return provider.startsWith(OWN_PREFIX);
}

/**
 * `known` is Pi's own entry for the model, which says best what it can do. Gives null for an endpoint with a query,
 * for which Pi has no place. Throws `credential-missing`.
 */
export function ownRoute(profile: ModelProfile, known?: PiModel): Required<ModelRoute> | null {
  const { baseURL, apiKey, defaultQuery } = connectionOf(profile);
  const model = { ...(known ?? describe(profile, baseURL)), provider: ownProviderOf(profile) };
  return defaultQuery ? null : { model, apiKey };
}

/** Gives the model as Pi holds it, after registering its provider if that is ours. */
export function provideModel(pi: PiApi, registry: PiModelRegistry, route: ModelRoute): PiModel {
  register(pi, route);
  return registry.find(route.model.provider, route.model.id) ?? route.model;
}

/** Lets Pi find the profile's model as it starts. A missing key is reported if the profile is used. */
export function registerEndpoint(pi: PiApi, profile: ModelProfile): void {
  if (profile.endpoint === undefined && profile.apiKeyEnv === undefined) return;
  try {
    const route = ownRoute(profile);
    if (route) register(pi, route);
  } catch {
    // The other model profiles may still have their keys.
  }
}

/**
 * The vendors' SDKs add headers from the environment to each request, which can hold an account or a key. Null
 * takes a header out.
 */
export async function dropVendorHeaders(
  { model, modelRegistry }: PiContext,
  headers: Record<string, string | null>,
): Promise<void> {
  if (!model || !isOurs(model) || VENDOR_HOSTS.includes(new URL(model.baseUrl).hostname)) return;
  const isAnthropic = model.api === "anthropic-messages";
  const custom = process.env[isAnthropic ? "ANTHROPIC_CUSTOM_HEADERS" : "OPENAI_CUSTOM_HEADERS"] ?? "";
  const names = custom.split("\n").flatMap((line) => /^([^:]+):/.exec(line)?.[1]?.trim() || []);
  for (const name of [...names, "OpenAI-Organization", "OpenAI-Project"]) headers[name] = null;
  // One of them may have been the key's own header.
  const apiKey = await modelRegistry.getApiKeyForProvider(model.provider);
  Object.assign(headers, isAnthropic ? { "x-api-key": apiKey } : { authorization: `Bearer ${apiKey}` });
}

function register(pi: PiApi, route: ModelRoute): void {
  const { model, apiKey } = route;
  const routes = registered.get(pi) ?? new Map<string, ModelRoute>();
  const last = routes.get(model.provider);
  if (apiKey === undefined || JSON.stringify([last?.model, last?.apiKey]) === JSON.stringify([model, apiKey]))
    return;
  // Pi would expand `$NAME` in a key, and run one that starts with `!`.
  const literalKey = apiKey.replace(/[$!]/g, "$$$&");
  pi.registerProvider(model.provider, {
    baseUrl: model.baseUrl,
    api: model.api,
    apiKey: literalKey,
    models: [model],
  });
  registered.set(pi, routes.set(model.provider, route));
}

/** A model that Pi has never heard of. It gets the profile's settings as `po-profiles run` would send them. */
function describe(profile: ModelProfile, baseUrl: string): Omit<PiModel, "provider"> {
  const isAnthropic = profile.backend === "anthropic";
  const levels = THINKING_LEVELS.map((level) => [level, level === "off" ? "none" : level] as const);
  return {
    id: profile.model,
    name: profile.model,
    api: isAnthropic ? "anthropic-messages" : "openai-completions",
    baseUrl,
    reasoning: (profile.reasoningEffort ?? givenThinkingLevel()) !== undefined,
    thinkingLevelMap: Object.fromEntries(levels),
    compat: isAnthropic ? { forceAdaptiveThinking: true } : { maxTokensField: tokenLimitField(profile) },
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: CONTEXT_WINDOW,
    maxTokens: profile.maxTokens ?? MAX_REPLY_TOKENS,
  };
}
