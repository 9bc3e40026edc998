import { failure } from "@po-profiles/profile-diagnostics";
import type { Backend, ModelProfile } from "@po-profiles/profile-runtime";
import type { PiModel, PiModelRegistry, ThinkingLevel } from "../pi-api.ts";
import { settingAgainstThinking } from "./sampling.ts";

export interface ModelPlan {
  readonly model: PiModel;
  /** Undefined leaves the level to Pi. */
  readonly thinkingLevel: ThinkingLevel | undefined;
}

const APIS: Readonly<Record<Backend, readonly string[]>> = {
  anthropic: ["anthropic-messages"],
  openai: ["openai-completions", "openai-responses"],
};

/** Whether this is the profile's very model: at its endpoint, or else at Pi's provider for the backend. */
export function isModelOf(profile: ModelProfile, model: PiModel): boolean {
  if (model.id !== profile.model || !APIS[profile.backend].includes(model.api)) return false;
  return profile.endpoint === undefined
    ? model.provider === profile.backend
    : plainUrl(model.baseUrl) === plainUrl(profile.endpoint);
}

/** How Pi can run a model profile. Throws `host-unsupported` rather than settle for something near it. */
export function planModel(
  profile: ModelProfile,
  registry: Pick<PiModelRegistry, "getAll" | "hasConfiguredAuth">,
  usersLevel: ThinkingLevel | undefined,
): ModelPlan {
  const models = registry.getAll().filter((model) => isModelOf(profile, model));
  const model = models.find((candidate) => registry.hasConfiguredAuth(candidate));
  if (!model) {
    const place =
      profile.endpoint === undefined ? `under the provider "${profile.backend}"` : "at its endpoint";
    throw cannotHonour(
      profile,
      models[0]
        ? `Pi has no key or login for the provider "${models[0].provider}"`
        : `Pi's model list (models.json) does not have its model ${place}`,
    );
  }
  const isSampled = profile.temperature !== undefined || profile.topP !== undefined;
  if (isSampled && model.compat && "supportsTemperature" in model.compat && !model.compat.supportsTemperature)
    throw cannotHonour(profile, "its model takes no temperature or top_p");
  return { model, thinkingLevel: usersLevel ?? planThinking(profile, model, isSampled) };
}

export function cannotHonour({ id }: ModelProfile, reason: string): Error {
  return failure("host-unsupported", {
    message: `Pi cannot honour the model profile "${id}": ${reason}`,
    hint: "choose a model with --model, or override the profile with one of the same id in ~/.po/models",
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
