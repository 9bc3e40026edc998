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
    getApiKeyForProvider: async () => "pi's key",
  };
  return planModel({ id: "mine", backend: "anthropic", model: "m", ...fields }, registry, undefined);
}

it("takes the backend's own provider, and no reseller of the model, where the profile has no endpoint", async () => {
  expect(await plan({}, { provider: "reseller" }, {})).toEqual({ model: CLAUDE, thinkingLevel: undefined });
  await expect(plan({}, { provider: "reseller" })).rejects.toThrow('under the provider "anthropic"');
});

it("matches an endpoint however it is spelled, at a provider that has a key", async () => {
  const { model } = await plan(
    { endpoint: "https://A.example:443/" },
    { provider: "keyless" },
    { provider: "proxy" },
  );
  expect(model.provider).toBe("proxy");
});

it("passes over an entry at the right address that speaks another API", async () => {
  const { model } = await plan(
    { endpoint: CLAUDE.baseUrl },
    { provider: "proxy", api: "openai-completions" },
  );
  expect(model).toMatchObject({ provider: "po-mine", api: "anthropic-messages" });
});

it("offers the top levels only where the model maps them, and no level that it hides", async () => {
  expect((await plan({ reasoningEffort: "max" }, { thinkingLevelMap: { max: "max" } })).thinkingLevel).toBe(
    "max",
  );
  await expect(plan({ reasoningEffort: "xhigh" }, {})).rejects.toThrow("reasoning_effort");
  await expect(plan({ reasoningEffort: "none" }, { thinkingLevelMap: { off: null } })).rejects.toThrow(
    "reasoning_effort",
  );
  await expect(plan({ reasoningEffort: "low" }, { reasoning: false })).rejects.toThrow("reasoning_effort");
});

it("refuses sampling for a model that takes none, or that cannot stop thinking", async () => {
  await expect(plan({ topP: 1 }, { compat: { supportsTemperature: false } })).rejects.toThrow(
    "takes no temperature",
  );
  await expect(plan({ temperature: 0 }, { thinkingLevelMap: { off: null } })).rejects.toThrow(
    "does not go with thinking",
  );
});
