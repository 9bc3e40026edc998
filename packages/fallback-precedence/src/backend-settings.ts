import { error, type Problem, throwIfAny } from "@po-profiles/profile-diagnostics";
import type { ModelProfile } from "./model-profile.ts";

/** One problem for each field that the backend's API has no place for. */
export function unsupportedSettings(model: ModelProfile): Problem[] {
  if (model.backend !== "anthropic") return [];
  const { endpoint, temperature, topP, reasoningEffort } = model;
  // Anthropic's own service has dropped these two. Other servers of its API still take them.
  const dropped = endpoint === undefined ? Object.entries({ temperature, top_p: topP }) : [];
  const problems = dropped
    .filter(([, value]) => value !== undefined)
    .map(([field]) => ({
      message: `the model profile sets ${field}, which the anthropic API does not take`,
      hint: `remove ${field}, or set endpoint to a server that takes it`,
    }));
  if (reasoningEffort === "none" || reasoningEffort === "minimal") {
    problems.push({
      message: "the model profile sets a reasoning_effort that the anthropic API does not have",
      hint: "use low, medium, high, xhigh or max",
    });
  }
  return problems;
}

/** Throws `unsupported-setting`. */
export function refuseUnsupported(model: ModelProfile): void {
  throwIfAny(unsupportedSettings(model).map((problem) => error("unsupported-setting", problem)));
}
