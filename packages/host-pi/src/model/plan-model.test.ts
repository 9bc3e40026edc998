import type { ModelProfile } from "@po-profiles/profile-runtime";
import { expect, it } from "vitest";
import type { PiModel } from "../pi-api.ts";
import { planModel } from "./plan-model.ts";

const CLAUDE = {
  provider: "anthropic",
  id: "m",
  api: "anthropic-messages",
  baseUrl: "https://a.example",
  reasoning: true,
};

function plan(fields: Partial<ModelProfile>, ...models: Partial<PiModel>[]) {
  const registry = {
    getAll: () => models.map((model) => ({ ...CLAUDE, ...model })),
    hasConfiguredAuth: ({ provider }: PiModel) => provider !== "keyless",
  };
  return planModel({ id: "mine", backend: "anthropic", model: "m", ...fields }, registry, undefined);
}

it("takes the backend's own provider, and no reseller of the model, where the profile has no endpoint", () => {
  expect(plan({}, { provider: "reseller" }, {})).toEqual({ model: CLAUDE, thinkingLevel: undefined });
  expect(() => plan({}, { provider: "reseller" })).toThrow('under the provider "anthropic"');
});

it("matches an endpoint however it is spelled, at a provider that has a key", () => {
  const { model } = plan(
    { endpoint: "https://A.example:443/" },
    { provider: "keyless" },
    { provider: "proxy" },
  );
  expect(model.provider).toBe("proxy");
});

it("refuses the right address when Pi speaks another API to it", () => {
  expect(() => plan({ endpoint: CLAUDE.baseUrl }, { api: "openai-completions" })).toThrow("at its endpoint");
});

it("offers the top levels only where the model maps them, and no level that it hides", () => {
  expect(plan({ reasoningEffort: "max" }, { thinkingLevelMap: { max: "max" } }).thinkingLevel).toBe("max");
  expect(() => plan({ reasoningEffort: "xhigh" }, {})).toThrow("reasoning_effort");
  expect(() => plan({ reasoningEffort: "none" }, { thinkingLevelMap: { off: null } })).toThrow(
    "reasoning_effort",
  );
  expect(() => plan({ reasoningEffort: "low" }, { reasoning: false })).toThrow("reasoning_effort");
});

it("refuses sampling for a model that takes none, or that cannot stop thinking", () => {
  expect(() => plan({ topP: 1 }, { compat: { supportsTemperature: false } })).toThrow("takes no temperature");
  expect(() => plan({ temperature: 0 }, { thinkingLevelMap: { off: null } })).toThrow(
    "does not go with thinking",
  );
});
