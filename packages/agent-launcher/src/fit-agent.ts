import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import type { Explanation, ModelProfile } from "@po-profiles/profile-runtime";
import type { Agent, AgentModel } from "./agent.ts";

/** By their keys in a model profile's file. */
const SETTINGS = {
  api_key_env: "apiKeyEnv",
  temperature: "temperature",
  top_p: "topP",
  max_tokens: "maxTokens",
  reasoning_effort: "reasoningEffort",
  timeout_seconds: "timeoutSeconds",
} as const satisfies Record<string, keyof ModelProfile>;

/**
 * A profile with an endpoint fits no agent. Its model may not exist at the vendor, and pointing the agent at the
 * endpoint would send the user's login for the vendor there.
 */
export function modelFor(agent: Agent, profile: ModelProfile | null): AgentModel | null {
  if (!profile || profile.endpoint !== undefined || !agent.backends.includes(profile.backend)) return null;
  const effort = agent.efforts.find((known) => known === profile.reasoningEffort);
  return { backend: profile.backend, id: profile.model, effort };
}

/**
 * Says what the agent cannot take. `whole` is the result of every stage, also of those that the session skipped:
 * a failure in one of them stops nothing, since the agent would not have got its result.
 */
export function leftOut(agent: Agent, used: ModelProfile | null, whole: Explanation): Diagnostic[] {
  const cannotTake = (what: string, hint: string): Diagnostic =>
    warning("host-unsupported", { message: `${agent.title} cannot take ${what}`, hint });
  const warnings: Diagnostic[] = [];

  const profile = used ?? whole.resolution?.model;
  const model = modelFor(agent, profile ?? null);
  if (profile && model) {
    const unused = Object.entries(SETTINGS)
      .filter(([, key]) => profile[key] !== undefined && !(key === "reasoningEffort" && model.effort))
      .map(([name]) => name);
    if (unused.length > 0)
      warnings.push(
        cannotTake(
          `${unused.join(", ")} of model profile "${profile.id}"`,
          "it gets the model, and uses its own settings for these",
        ),
      );
  } else if (profile) {
    const reason = agent.backends.includes(profile.backend) ? "has an endpoint" : "is for another backend";
    warnings.push(
      cannotTake(
        `model profile "${profile.id}", which ${reason}`,
        "it runs on its own model; choose one with -- --model NAME",
      ),
    );
  }

  const prefill = whole.resolution?.prefill;
  if (prefill?.status === "selected")
    warnings.push(
      cannotTake(
        `the example "${prefill.profile.id}"`,
        "it starts without one; --no-prefill says that this is intended",
      ),
    );
  const [fault] = whole.error?.diagnostics ?? [];
  if (fault)
    warnings.push(
      warning(fault.code, { ...fault, message: `${fault.message}; ${agent.title} starts without it` }),
    );
  return warnings;
}

/** For an agent that records its prompt with a conversation, and sends that record when it resumes. */
export function recordedPrompt(hint: string): Diagnostic {
  return warning("host-unsupported", {
    message: "a resumed conversation keeps the persona that it began with",
    hint,
  });
}
