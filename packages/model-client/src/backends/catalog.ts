import type { Backend, ModelProfile } from "@po-profiles/fallback-precedence";
import { error, type Problem, throwIfAny } from "@po-profiles/profile-diagnostics";
import type { BackendClient } from "./backend.ts";

/** What is known of a backend without loading its SDK. */
interface BackendEntry {
  readonly vendorURL: string;
  readonly keyVariable: string;
  /** The variable that gives each header, at the vendor's endpoint only. */
  readonly accountVariables: Readonly<Record<string, string>>;
  readonly unsupported: (model: ModelProfile) => Problem[];
  readonly load: () => Promise<BackendClient>;
}

export const BACKENDS: Readonly<Record<Backend, BackendEntry>> = {
  anthropic: {
    vendorURL: "https://api.anthropic.com",
    keyVariable: "ANTHROPIC_API_KEY",
    accountVariables: {},
    unsupported: unsupportedByAnthropic,
    load: async () => (await import("./anthropic.ts")).anthropic,
  },
  openai: {
    vendorURL: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    accountVariables: { "OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID" },
    unsupported: () => [],
    load: async () => (await import("./openai.ts")).openai,
  },
};

/** One problem for each field that the backend's API has no place for. */
export function unsupportedSettings(model: ModelProfile): Problem[] {
  return BACKENDS[model.backend].unsupported(model);
}

export function refuseUnsupported(model: ModelProfile): void {
  throwIfAny(unsupportedSettings(model).map((problem) => error("unsupported-setting", problem)));
}

// The Messages API, in the version that the SDK speaks, has no sampling parameters.
function unsupportedByAnthropic({ temperature, topP, reasoningEffort }: ModelProfile): Problem[] {
  const problems = Object.entries({ temperature, top_p: topP })
    .filter(([, value]) => value !== undefined)
    .map(([field]) => ({
      message: `the model profile sets ${field}, which the anthropic API does not take`,
      hint: `remove ${field} from the profile`,
    }));
  if (reasoningEffort === "none" || reasoningEffort === "minimal") {
    problems.push({
      message: "the model profile sets a reasoning_effort that the anthropic API does not have",
      hint: "use low, medium, high, xhigh or max",
    });
  }
  return problems;
}
