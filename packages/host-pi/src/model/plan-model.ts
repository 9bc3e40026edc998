import type { Backend, ModelProfile } from "@po-profiles/profile-runtime";
import { failure } from "@po-profiles/profile-runtime/adapter";
import type { PiModel, PiModelRegistry, ThinkingLevel } from "../pi-api.ts";
import { isOurs, ownProviderOf, ownRoute, type ModelRoute } from "./own-provider.ts";
import { settingAgainstThinking } from "./sampling.ts";

export interface ModelPlan extends ModelRoute {
  /** Undefined leaves the level to Pi. */
  readonly thinkingLevel: ThinkingLevel | undefined;
}

type Registry = Pick<PiModelRegistry, "getAll" | "hasConfiguredAuth" | "getApiKeyForProvider">;

const APIS: Readonly<Record<Backend, readonly string[]>> = {
  anthropic: ["anthropic-messages"],
  openai: ["openai-completions", "openai-responses"],
};

/** Whether this is the profile's very model: at its endpoint, or else at the backend's own service. */
export function isModelOf(profile: ModelProfile, model: PiModel): boolean {
  if (model.id !== profile.model || !APIS[profile.backend].includes(model.api)) return false;
  return profile.endpoint === undefined
    ? model.provider === profile.backend || model.provider === ownProviderOf(profile)
    : plainUrl(model.baseUrl) === plainUrl(profile.endpoint);
}

/** How Pi can run a model profile. Throws `host-unsupported` rather than settle for something near it. */
export async function planModel(
  profile: ModelProfile,
  registry: Registry,
  usersLevel: ThinkingLevel | undefined,
): Promise<ModelPlan> {
  const route = await findRoute(profile, registry);
  const { model } = route;
  const isSampled = profile.temperature !== undefined || profile.topP !== undefined;
  if (isSampled && model.compat && "supportsTemperature" in model.compat && !model.compat.supportsTemperature)
    throw cannotHonour(profile, "its model takes no temperature or top_p");
  return { ...route, thinkingLevel: usersLevel ?? planThinking(profile, model, isSampled) };
}

/** Pi's own entry for the model where that has the right key, and else a provider of ours. */
async function findRoute(profile: ModelProfile, registry: Registry): Promise<ModelRoute> {
  const { endpoint, apiKeyEnv, backend } = profile;
  const known = registry.getAll().filter((model) => isModelOf(profile, model) && !isOurs(model));
  const usable = known.find((model) => registry.hasConfiguredAuth(model));
  if (endpoint === undefined && apiKeyEnv === undefined) {
    if (usable) return { model: usable };
    const lack = known.length > 0 ? "Pi has no key or login for" : "Pi does not list its model under";
    throw cannotHonour(profile, `${lack} the provider "${backend}"`);
  }
  const own = ownRoute(profile, usable ?? known[0]);
  if (!own) throw cannotHonour(profile, "Pi cannot send the query at the end of its endpoint");
  if (!usable) return own;
  // `models.json` can point a vendor's provider at the endpoint, and Pi would then send the vendor's key there.
  const hasRightKey =
    apiKeyEnv === undefined
      ? !(usable.provider in APIS)
      : (await registry.getApiKeyForProvider(usable.provider)) === own.apiKey;
  return hasRightKey ? { model: usable } : own;
}

export function cannotHonour({ id }: ModelProfile, reason: string): Error {
  return failure("host-unsupported", {
    message: `Pi cannot honour the model profile "${id}": ${reason}`,
    hint: "pass --no-model-profile or --model, or put a model profile of the same id in ~/.po/models",
  });
}

function planThinking(profile: ModelProfile, model: PiModel, isSampled: boolean): ThinkingLevel | undefined {
  const conflict = settingAgainstThinking(profile);
  const asked = profile.reasoningEffort === "none" ? "off" : profile.reasoningEffort;
  if (asked && !offers(model, asked))
    throw cannotHonour(profile, "Pi does not offer its reasoning_effort for that model");
  // Pi thinks by default, where the APIs do not, and a model that thinks refuses or ignores sampling.
  const level = asked ?? ((isSampled || conflict) && offers(model, "off") ? "off" : undefined);
  if (conflict && level !== "off") throw cannotHonour(profile, `its ${conflict} does not go with thinking`);
  return level;
}

/** The rule of `thinkingLevelMap`. Pi itself would take the nearest level, and say nothing. */
function offers({ reasoning, thinkingLevelMap }: PiModel, level: ThinkingLevel): boolean {
  if (!reasoning) return level === "off";
  const mapped = thinkingLevelMap?.[level];
  return level === "xhigh" || level === "max" ? typeof mapped === "string" : mapped !== null;
}

function plainUrl(url: string): string {
  return (URL.canParse(url) ? new URL(url).href : url).replace(/\/+$/, "");
}
