import { describe, expect, it } from "vitest";
import { OLLAMA_MODEL, startOllama, TINY_REPLY } from "../ollama.fixture.ts";
import { adaWith, AGENTS, OWN_MODEL, PERSONA, userOf, VENDOR_KEY } from "./agents.fixture.ts";
import { ANSWER, modelServer, QUESTION, turnAmong } from "./model-server.fixture.ts";

const json = JSON.stringify;
const KEYS = {
  ANTHROPIC_API_KEY: VENDOR_KEY,
  ANTHROPIC_AUTH_TOKEN: VENDOR_KEY,
  ANTHROPIC_CUSTOM_HEADERS: `x-gateway: ${VENDOR_KEY}`,
  OPENAI_API_KEY: VENDOR_KEY,
  CODEX_API_KEY: VENDOR_KEY,
  OWN_KEY: 'key-for-"the"-endpoint',
};
const SETTINGS = { temperature: 0.3, top_p: 0.6, max_tokens: 9000, reasoning_effort: "low" };
const SAMPLED = { temperature: 0.3, top_p: 0.6 };
const BY_MESSAGES = { ...SAMPLED, max_tokens: 9000, output_config: { effort: "low" } };

const ROUTES = [
  { name: "claude", backend: "anthropic", sent: BY_MESSAGES, resume: ["-pc"] },
  {
    name: "codex",
    backend: "openai",
    sent: { reasoning: { effort: "low" } },
    resume: ["exec", "resume"],
  },
  {
    name: "opencode",
    backend: "openai",
    sent: { ...SAMPLED, max_tokens: 9000, reasoning_effort: "low" },
    resume: ["run", "-c"],
  },
  { name: "opencode", backend: "anthropic", sent: BY_MESSAGES, resume: ["run", "-c"] },
  {
    name: "pi",
    backend: "openai",
    sent: { ...SAMPLED, max_tokens: 9000, reasoning_effort: "low" },
    resume: ["-c", "-p"],
  },
  { name: "pi", backend: "anthropic", sent: { ...SAMPLED, max_tokens: 9000 }, resume: ["-c", "-p"] },
] as const;

function userAt(name: keyof typeof AGENTS, backend: string, origin: string, fields: object = {}) {
  const endpoint = backend === "openai" ? `${origin}/v1` : origin;
  return userOf(name, {
    ...adaWith("modelProfile: own"),
    "home/.po/models/own.yaml": json({ id: "own", backend, model: OLLAMA_MODEL, endpoint, ...fields }),
  });
}

describe.each(ROUTES)("$name with an $backend endpoint", ({ name, backend, sent, resume }) => {
  it("sends it the profile's key and settings, and the vendor nothing", async () => {
    const endpoint = await modelServer();
    // Pi refuses to sample and think at once over the Messages API.
    const isPiMessages = name === "pi" && backend === "anthropic";
    const settings = isPiMessages ? { ...SAMPLED, max_tokens: 9000 } : SETTINGS;
    const { launch, server } = await userAt(name, backend, endpoint.origin, {
      api_key_env: "OWN_KEY",
      ...settings,
    });
    const { stdout, stderr } = await launch([], undefined, KEYS);

    expect({ stdout, stderr }).toMatchObject({ stdout: expect.stringContaining(ANSWER) });
    const { body, text, headers } = endpoint.turn();
    expect(body).toMatchObject({ model: OLLAMA_MODEL, ...sent });
    expect(text).toContain(PERSONA);
    expect(headers[backend === "anthropic" ? "x-api-key" : "authorization"]).toContain(KEYS.OWN_KEY);
    expect(json(endpoint.requests).includes(VENDOR_KEY)).toBe(false);
    expect(server.requests).toEqual([]);
    expect(stderr.includes("cannot take temperature, top_p, max_tokens of")).toBe(name === "codex");
  });

  it("sends the vendor nothing of a resumed conversation, and the endpoint no key where the profile names none", async () => {
    const endpoint = await modelServer();
    const { ask, launch, server } = await userAt(name, backend, endpoint.origin);
    const first = await ask(["--no-model-profile"]);
    expect(first.model).toBe(OWN_MODEL);
    const id = /session id: (\S+)/.exec(first.stderr)?.slice(1) ?? [];
    const before = server.requests.length;
    const { stderr } = await launch(["ada"], [...resume, ...id, QUESTION], KEYS);
    // Codex will not move a conversation, so there one that began at the endpoint is resumed.
    expect(stderr.includes("Cannot change this thread's model provider")).toBe(name === "codex");
    if (name === "codex") {
      await launch([], undefined, KEYS);
      await launch(["ada"], [...resume, "--last", QUESTION], KEYS);
    }

    expect(endpoint.turn().text).toContain(ANSWER);
    expect(json(endpoint.requests).includes(VENDOR_KEY)).toBe(false);
    expect(server.requests).toHaveLength(before);
  });

  it("gets an answer from a real Ollama", { timeout: 180_000 }, async () => {
    const ollama = await startOllama();
    const { launch } = await userAt(name, backend, ollama.origin);
    expect(await launch([])).toMatchObject({ status: 0, stdout: expect.stringContaining(TINY_REPLY) });
    expect(turnAmong(ollama.requests).text).toContain(PERSONA);
  });
});

it("beats the route and the login in Claude Code's settings, and keeps the rest of the user's --settings", async () => {
  const endpoint = await modelServer();
  const { launch, configure, server, tree } = await userAt("claude", "anthropic", endpoint.origin);
  const bedrock = {
    CLAUDE_CODE_USE_BEDROCK: "1",
    ANTHROPIC_BEDROCK_BASE_URL: server.origin,
    CLAUDE_CODE_SKIP_BEDROCK_AUTH: "1",
  };
  configure("home/.claude/settings.json", { env: { ANTHROPIC_BASE_URL: server.origin, ...bedrock } });
  const login = { accessToken: VENDOR_KEY, expiresAt: Date.now() + 1e9, scopes: ["user:inference"] };
  tree.write({ "home/.claude/.credentials.json": json({ claudeAiOauth: login }) });
  const own = { apiKeyHelper: `echo ${VENDOR_KEY}`, permissions: { deny: ["Bash"] } };
  await launch([], ["--settings", json(own), "-p", QUESTION]);

  expect(endpoint.turn().tools).not.toContain("Bash");
  expect(json(endpoint.requests).includes(VENDOR_KEY)).toBe(false);
  expect(server.requests).toEqual([]);
});

it("beats the models that OpenCode has for an agent and for titles", async () => {
  const endpoint = await modelServer();
  const { launch, configure, server } = await userAt("opencode", "openai", endpoint.origin);
  const model = `anthropic/${OWN_MODEL}`;
  configure("home/.config/opencode/opencode.json", {
    small_model: model,
    agent: { build: { model }, title: { model } },
  });
  await launch([]);
  expect(endpoint.turn().model).toBe(OLLAMA_MODEL);
  expect(server.requests).toEqual([]);
});

it.each(["codex", "opencode"] as const)("gives %s the query of an endpoint", async (name) => {
  const endpoint = await modelServer();
  const { launch } = await userAt(name, "openai", "", {
    endpoint: `${endpoint.origin}/v1?api-version=2025-04-01`,
  });
  await launch([]);
  expect(endpoint.turn().url).toMatch(/^\/v1\/[a-z/]+\?api-version=2025-04-01$/);
});

it.each([
  ["claude", "openai"],
  ["codex", "anthropic"],
  ["gemini", "openai"],
] as const)(
  "does not start %s for an %s endpoint, until the model profile is left out",
  async (name, backend) => {
    const endpoint = await modelServer();
    const { ask, launch, server } = await userAt(name, backend, endpoint.origin, SAMPLED);
    expect(await launch([])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--no-model-profile"),
    });
    expect([...server.requests, ...endpoint.requests]).toEqual([]);
    expect((await ask(["--no-model-profile"])).model).toBe(OWN_MODEL);
  },
);
