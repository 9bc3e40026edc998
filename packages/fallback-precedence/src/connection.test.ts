import { formatRecord } from "@po-profiles/profile-config";
import { afterEach, describe, expect, it, vi } from "vitest";
import { connectionOf } from "./connection.ts";
import { parseModelProfile } from "./parse-model-profile.ts";

const env = { OPENAI_API_KEY: "openai's", ANTHROPIC_API_KEY: "anthropic's", TEAM_KEY: "team's" };
const profile = (settings) => ({ id: "m", backend: "openai", model: "m", ...settings });
const OWN = "http://127.0.0.1:9/v1";

afterEach(() => void vi.unstubAllEnvs());

describe("connectionOf", () => {
  it.each([
    [{}, "https://api.openai.com/v1", "openai's"],
    [{ backend: "anthropic" }, "https://api.anthropic.com", "anthropic's"],
    [{ apiKeyEnv: "TEAM_KEY" }, "https://api.openai.com/v1", "team's"],
    [{ endpoint: OWN, apiKeyEnv: "TEAM_KEY" }, OWN, "team's"],
    [{ endpoint: OWN }, OWN, "no-key"],
    [{ endpoint: "https://api.openai.com/v1" }, "https://api.openai.com/v1", "no-key"],
  ])("sends %o to %s with the key %s", (settings, baseURL, apiKey) => {
    expect(connectionOf(profile(settings), env)).toEqual({ baseURL, apiKey, timeoutMs: 600_000 });
  });

  it("reads the process's variables unless it is given some", () => {
    vi.stubEnv("OPENAI_API_KEY", "the process's");
    expect(connectionOf(profile({ timeoutSeconds: 1.5 }))).toMatchObject({
      apiKey: "the process's",
      timeoutMs: 1500,
    });
    expect(() => connectionOf(profile({}), {})).toThrow("OPENAI_API_KEY is not set");
  });

  it.each(["PO", "MY_APP"])("takes no key that a persona supplied in a session of %s", (prefix) => {
    const record = formatRecord("ada", { OPENAI_API_KEY: env.OPENAI_API_KEY });
    expect(() => connectionOf(profile({}), { ...env, [`${prefix}_PROFILE_RECORD`]: record })).toThrow(
      "is not set",
    );
  });

  it.each([
    [null, "model-profile-not-found"],
    [undefined, "invalid-option"],
    [{ persona: null, model: profile({}) }, "invalid-option"],
  ])("refuses %o", (model, code) => {
    expect(() => connectionOf(model, env)).toThrow(expect.objectContaining({ code }));
  });
});

describe("an endpoint's query", () => {
  const parse = (query) =>
    parseModelProfile(`{ id: m, backend: openai, model: m, endpoint: "${OWN}${query}" }`, "m.yaml").value;

  it("may be api-version, which is given apart from the base URL", () => {
    expect(connectionOf(parse("?api-version=2025-04-01-preview"), env)).toMatchObject({
      baseURL: OWN,
      defaultQuery: { "api-version": "2025-04-01-preview" },
    });
  });

  it.each([
    "?key=k",
    "?api-version=1&key=k",
    "?key=k?api-version=1",
    "?api-version=",
    "?api-version=1#k",
    "?",
  ])("may not be %s", (query) => {
    expect(() => parse(query)).toThrow("a query");
  });
});
