import { describe, expect, it } from "vitest";
import { OLLAMA_MODEL, startOllama, TINY_REPLY } from "../ollama.fixture.ts";
import { adaOn, AGENT_FOLDER } from "./pi.fixture.ts";
import { onTheWire } from "./wire.fixture.ts";

const ASK = ["--profile=ada", "-p", "Hello"];
const VENDORS = {
  OPENAI_API_KEY: "vendor-1",
  OPENAI_ADMIN_KEY: "vendor-2",
  OPENAI_ORG_ID: "vendor-3",
  OPENAI_PROJECT_ID: "vendor-4",
  ANTHROPIC_API_KEY: "vendor-5",
  ANTHROPIC_AUTH_TOKEN: "vendor-6",
  OPENAI_CUSTOM_HEADERS: "Authorization: Bearer vendor-7\nX-Gateway: vendor-8",
  ANTHROPIC_CUSTOM_HEADERS: "X-Api-Key: vendor-9\nAuthorization: Bearer vendor-10",
};
const NO_MODELS = () => ({
  [`${AGENT_FOLDER}/models.json`]: '{ "providers": {} }',
  [`${AGENT_FOLDER}/settings.json`]: "{}",
});

describe.each([
  { backend: "openai", header: "authorization", effort: { reasoning_effort: "high" } },
  { backend: "anthropic", header: "x-api-key", effort: { output_config: { effort: "high" } } },
])("an $backend endpoint that Pi does not list", ({ backend, header, effort }) => {
  const AT = `backend: ${backend}, model: own, endpoint: ORIGIN/own`;

  it("gets the model profile's key as it is written, and nothing of the vendor's", async () => {
    const pi = await adaOn(`${AT}, api_key_env: WORK_KEY`);
    const WORK_KEY = "!echo $OPENAI_API_KEY";
    expect(await pi.run(ASK, { ...VENDORS, WORK_KEY })).toMatchObject({ status: 0, stderr: "" });
    expect(pi.lastSent()).toMatchObject({ personas: ["ada"], url: expect.stringMatching(/^\/own\//) });
    expect(String(pi.lastSent()?.headers[header]).replace("Bearer ", "")).toBe(WORK_KEY);
    expect(JSON.stringify(pi.sent())).not.toContain("vendor-");
    expect(pi.storedSessions()).not.toContain(WORK_KEY);
  });

  it("gets no vendor's key when it has none, also where models.json sends that vendor there", async () => {
    const pi = await adaOn(AT, (origin) => ({
      [`${AGENT_FOLDER}/models.json`]: JSON.stringify({
        providers: { [backend]: { baseUrl: `${origin}/own`, models: [{ id: "own" }] } },
      }),
    }));
    await pi.run(ASK, VENDORS);
    expect(pi.sent()).toMatchObject([{ body: { model: "own" } }]);
    expect(JSON.stringify(pi.sent())).not.toContain("vendor-");
  });

  it("gets the effort, and the token limit", async () => {
    const pi = await adaOn(`${AT}, reasoning_effort: high, max_tokens: 3000`);
    await pi.run(ASK);
    expect(pi.sent()).toMatchObject([{ body: { ...effort, max_tokens: 3000 } }]);
  });

  it("gets the level of --thinking", async () => {
    const pi = await adaOn(AT);
    await pi.run(["--thinking", "high", ...ASK]);
    expect(pi.sent()).toMatchObject([{ body: effort }]);
  });

  it("gets the sampling, and no word of thinking", async () => {
    const pi = await adaOn(`${AT}, temperature: 0.2, top_p: 0.5`);
    await pi.run(ASK);
    expect(pi.sent()).toMatchObject([{ body: { temperature: 0.2, top_p: 0.5 } }]);
    expect(Object.keys(pi.lastSent()?.body ?? {}).join()).not.toMatch(/thinking|effort/);
  });
});

it("uses the key that models.json has for the same endpoint, unless the model profile names its own", async () => {
  const AT = "backend: openai, model: deep, endpoint: ORIGIN/chat/v1, reasoning_effort: low";
  const [keyless, keyed] = [await adaOn(AT), await adaOn(`${AT}, api_key_env: WORK_KEY`)];
  for (const pi of [keyless, keyed]) await pi.run(ASK, { WORK_KEY: "work" });
  expect([...keyless.sent(), ...keyed.sent()]).toMatchObject([
    { headers: { authorization: "Bearer mock-key" } },
    { headers: { authorization: "Bearer work" }, body: { max_completion_tokens: expect.any(Number) } },
  ]);
});

it("sends the key that a model profile without an endpoint names, and not Pi's own for that vendor", async () => {
  const pi = await adaOn("backend: anthropic, model: claude-haiku-5-5, api_key_env: WORK_KEY", (origin) => ({
    [`${AGENT_FOLDER}/models.json`]: JSON.stringify({ providers: { anthropic: { baseUrl: origin } } }),
  }));
  await pi.run(ASK, { ANTHROPIC_API_KEY: "private", WORK_KEY: "work" });
  expect(pi.sent()).toMatchObject([{ headers: { "x-api-key": "work" } }]);
});

it("leaves a persona without a model profile on the user's own model, where Pi has no default", async () => {
  const pi = await adaOn("backend: openai, model: own, endpoint: ORIGIN/own", (origin) => ({
    [`${AGENT_FOLDER}/settings.json`]: "{}",
    [`${AGENT_FOLDER}/models.json`]: JSON.stringify({
      providers: { zed: { api: "openai-completions", baseUrl: origin, apiKey: "k", models: [{ id: "z" }] } },
    }),
  }));
  await pi.run(["--continue", "--profile=bob", "-p", "One"]);
  await pi.run(["--profile=ada", "-p", "Two", "/profile bob", "Three"]);
  expect(pi.sent().map(({ body }) => body["model"])).toEqual(["z", "own", "z"]);
});

it.each([
  ["with", () => ({})],
  ["without", NO_MODELS],
])("does not start without the model profile's key, %s other models", async (_others, files) => {
  const pi = await adaOn("backend: openai, model: own, endpoint: ORIGIN/v1, api_key_env: WORK_KEY", files);
  const { status, stderr } = await pi.run(ASK);
  expect([status, stderr, pi.sent()]).toEqual([1, expect.stringMatching(/credential-missing.*WORK_KEY/), []]);
});

it("keeps the endpoint through a resume, a reload, a summary and a new conversation, with no warning", async () => {
  const pi = await adaOn("backend: openai, model: own, endpoint: ORIGIN/own");
  await pi.run(ASK);
  const rpc = pi.rpc(["--continue"], VENDORS);
  for (const line of ["Resumed", "/profile ada", "Reloaded"]) await rpc.prompt(line);
  await rpc.call("compact");
  const { sessionFile } = await rpc.call("get_state");
  await rpc.call("new_session");
  await rpc.prompt("New");
  await rpc.call("switch_session", { sessionPath: sessionFile });
  await rpc.prompt("Back");
  expect(new Set(pi.sent().map(({ url }) => url))).toEqual(new Set(["/own/chat/completions"]));
  expect(JSON.stringify(pi.sent())).not.toContain("vendor-");
  expect([rpc.notices(), rpc.running.output.stderr]).toEqual([[], ""]);
  for (const line of ["/profile bob", "Home"]) await rpc.prompt(line);
  expect(pi.lastSent()?.body).toMatchObject({ model: "plain" });
});

it("answers from a real Ollama in a Pi that has no model of its own, and stops at the token limit", async () => {
  const ollama = await startOllama();
  const fields = `backend: openai, model: ${OLLAMA_MODEL}, endpoint: "${ollama.origin}/v1", temperature: 0`;
  const pi = await adaOn(fields, NO_MODELS);
  const answered = { status: 0, stdout: expect.stringContaining(TINY_REPLY), stderr: "" };
  expect(await pi.run(ASK)).toMatchObject(answered);
  expect(await pi.run(["--continue", "-p", "Again"])).toMatchObject(answered);
  expect(ollama.requests.map(onTheWire)).toMatchObject([{ personas: ["ada"] }, { personas: ["ada"] }]);

  pi.tree.write({ "home/.po/models/mine.yaml": `{ id: mine, ${fields}, max_tokens: 1 }` });
  expect((await pi.run(["--profile=ada", "--mode", "json", "Hello"])).stdout).toContain(
    '"stopReason":"length"',
  );
});
