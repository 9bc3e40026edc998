import { unsupportedSettings } from "@po-profiles/fallback-precedence";
import { type Diagnostic, failure, warning } from "@po-profiles/profile-diagnostics";
import { connectionOf, type ModelProfile } from "@po-profiles/profile-runtime";
import type { Agent, AgentModel, LaunchRequest, Setting } from "./agent.ts";

/** By their keys in a model profile's file. */
const SETTINGS: Readonly<Record<string, Setting>> = {
  temperature: "temperature",
  top_p: "topP",
  max_tokens: "maxTokens",
  reasoning_effort: "reasoningEffort",
};

export interface Fit {
  readonly model: AgentModel | null;
  readonly notices: readonly Diagnostic[];
}

/**
 * What an agent takes of a model profile. One that has an endpoint is never left out, because the conversation
 * would then go to the vendor. Nor is one that the user named.
 */
export function fitModel(agent: Agent, profile: ModelProfile | null, request: LaunchRequest): Fit {
  if (!profile) return { model: null, notices: [] };
  const name = `model profile "${profile.id}"`;
  const hasEndpoint = profile.endpoint !== undefined;

  if (agent.choosesModel(request.args)) {
    if (!hasEndpoint) return { model: null, notices: [] };
    throw failure("host-unsupported", {
      message: `the agent's arguments choose a model, so the endpoint of ${name} would not be used`,
      hint: "leave that argument out, or pass --no-model-profile to use the agent's own service",
    });
  }
  if (!agent.backends.includes(profile.backend)) {
    const message = `${agent.title} cannot take ${name}, which is for the ${profile.backend} backend`;
    if (hasEndpoint || request.modelProfile !== undefined) {
      const hint = "launch another agent, or pass --no-model-profile to run on this one's own model";
      throw failure("host-unsupported", { message, hint });
    }
    const hint = "it runs on its own model; --no-model-profile says that this is intended";
    return { model: null, notices: [warning("host-unsupported", { message, hint })] };
  }

  const given = Object.entries(SETTINGS).filter(([, setting]) => profile[setting] !== undefined);
  const taken = given.filter(([, setting]) => agent.takes(setting, profile));
  const model: AgentModel = {
    ...Object.fromEntries(taken.map(([, setting]) => [setting, profile[setting]])),
    id: profile.id,
    backend: profile.backend,
    model: profile.model,
    apiKeyEnv: profile.apiKeyEnv,
    endpoint: hasEndpoint ? connectionOf(profile) : null,
  };
  const unused = [
    ...(profile.apiKeyEnv !== undefined && !hasEndpoint ? ["api_key_env"] : []),
    ...given.filter((each) => !taken.includes(each)).map(([key]) => key),
    ...(profile.timeoutSeconds === undefined ? [] : ["timeout_seconds"]),
  ];
  if (unused.length === 0 || agent.hasExtension) return { model, notices: [] };
  const message = `${agent.title} cannot take ${unused.join(", ")} of ${name}`;
  const hint = "it gets the model, and uses its own settings for these";
  return { model, notices: [warning("host-unsupported", { message, hint })] };
}

/** For an agent that passes on each setting which the backend's API has a place for. */
export function backendTakes(setting: Setting, profile: ModelProfile): boolean {
  const { id, backend, model, endpoint } = profile;
  return unsupportedSettings({ id, backend, model, endpoint, [setting]: profile[setting] }).length === 0;
}
