import { expect, it } from "vitest";
import { installPi, PERSONAS } from "./pi.fixture.ts";

/** The persona `ada` on a model profile with these fields, in which `ORIGIN` stands for the mock server. */
function adaOn(fields: string) {
  return installPi((origin) => ({
    ...PERSONAS,
    "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: mine\n---\nYou are PERSONA-ada",
    "home/.po/models/mine.yaml": `{ id: mine, ${fields.replace("ORIGIN", origin)} }`,
  }));
}

const DEEP = "backend: openai, model: deep, endpoint: ORIGIN/chat/v1/";
const THINKER = "backend: anthropic, model: thinker, endpoint: ORIGIN/claude";

it.each([
  {
    fields: `${DEEP}, reasoning_effort: high, temperature: 0.2, top_p: 0.5, max_tokens: 300`,
    body: {
      model: "deep",
      reasoning_effort: "high",
      temperature: 0.2,
      top_p: 0.5,
      max_completion_tokens: 300,
    },
  },
  {
    fields: `${THINKER}, temperature: 0.2, max_tokens: 300`,
    body: { model: "thinker", thinking: { type: "disabled" }, temperature: 0.2, max_tokens: 300 },
  },
  {
    fields: `${THINKER}, reasoning_effort: high, max_tokens: 4000`,
    body: { model: "thinker", thinking: { type: "enabled", budget_tokens: 2976 }, max_tokens: 4000 },
  },
  {
    fields: "backend: openai, model: newer, endpoint: ORIGIN/next/v1, temperature: 0.2, max_tokens: 300",
    body: { model: "newer", temperature: 0.2, max_output_tokens: 300 },
  },
])("sets model, thinking and sampling from { $fields }", async ({ fields, body }) => {
  const pi = await adaOn(fields);
  const settings = pi.tree.read("home/.pi/agent/settings.json");
  await pi.run(["--profile", "ada", "-p", "Hello"]);
  expect(pi.sent()).toMatchObject([{ body }]);
  expect(pi.tree.read("home/.pi/agent/settings.json")).toBe(settings);
});

it("leaves everything to --model, and the level to --thinking", async () => {
  const pi = await adaOn(`${DEEP}, reasoning_effort: high, temperature: 0.2`);
  await pi.run(["--profile", "ada", "--model", "chat/plain", "-p", "Hello"]);
  expect(pi.lastSent()).toMatchObject({ personas: ["ada"], body: { model: "plain" } });
  expect(pi.lastSent()?.body).not.toHaveProperty("temperature");
  await pi.run(["--profile", "ada", "--thinking", "low", "-p", "Hello"]);
  expect(pi.lastSent()?.body).toMatchObject({ model: "deep", reasoning_effort: "low" });
});

it.each([
  { what: "a model that Pi lacks", fields: "backend: openai, model: dee, endpoint: ORIGIN/chat/v1" },
  { what: "another endpoint", fields: "backend: openai, model: deep, endpoint: ORIGIN/elsewhere/v1" },
  { what: "the vendor's endpoint", fields: "backend: openai, model: deep" },
  { what: "a provider with no key", fields: "backend: openai, model: gpt-5.4-mini" },
  { what: "a level that the model lacks", fields: `${DEEP}, reasoning_effort: max` },
  { what: "a temperature beside thinking", fields: `${THINKER}, reasoning_effort: low, temperature: 0.2` },
])("refuses $what, and names both remedies", async ({ fields }) => {
  const pi = await adaOn(fields);
  const { status, stderr } = await pi.run(["--profile", "ada", "-p", "Hello"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/host-unsupported.*--model.*~\/\.po\/models/s);
  expect(pi.sent()).toEqual([]);
});

it("refuses a switch to such a persona before anything changes, and --model is a way out", async () => {
  const pi = await adaOn("backend: openai, model: absent");
  const rpc = pi.rpc(["--profile", "bob"]);
  await rpc.prompt("/profile ada");
  await rpc.prompt("One");
  expect(rpc.notices()).toEqual([expect.stringContaining("host-unsupported")]);
  await pi.run(["--profile", "ada", "--model", "chat/plain", "-p", "Two"]);
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["bob"], ["ada"]]);
});

it("keeps the profile on resume, and gives Pi its own model back under a persona that has none", async () => {
  const pi = await adaOn(`${DEEP}, temperature: 0.2`);
  await pi.run(["--profile", "bob", "-p", "One", "/profile ada", "Two"]);
  await pi.run(["--continue", "-p", "Three", "/profile bob", "Four"]);
  expect(pi.sent().map(({ body }) => [body["model"], body["temperature"]])).toEqual([
    ["plain", undefined],
    ["deep", 0.2],
    ["deep", 0.2],
    ["plain", undefined],
  ]);
});

it("keeps a level or a model that the user picks, also on resume", async () => {
  const pi = await adaOn(`${DEEP}, reasoning_effort: high, temperature: 0.2`);
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.call("set_thinking_level", { level: "low" });
  await rpc.prompt("One");
  await rpc.call("set_model", { provider: "chat", modelId: "plain" });
  await rpc.prompt("Two");
  await rpc.quit();
  await pi.run(["--continue", "-p", "Three"]);
  expect(pi.sent().map(({ body }) => [body["model"], body["reasoning_effort"], body["temperature"]])).toEqual(
    [
      ["deep", "low", 0.2],
      ["plain", undefined, undefined],
      ["plain", undefined, undefined],
    ],
  );
});

it("keeps the profile in a fork from the first message, and in a new conversation", async () => {
  const pi = await adaOn(`${DEEP}, reasoning_effort: high`);
  const rpc = pi.rpc(["--profile", "ada"]);
  await rpc.prompt("One");
  await rpc.forkAt("One");
  await rpc.prompt("Forked");
  await rpc.call("new_session");
  await rpc.prompt("New");
  expect(pi.sent()).toMatchObject(Array(3).fill({ body: { model: "deep", reasoning_effort: "high" } }));
});

it("leaves out sampling that the API would refuse once the user turns thinking on, and says so", async () => {
  const pi = await adaOn(`${THINKER}, temperature: 0.2`);
  const { stderr } = await pi.run(["--profile", "ada", "--thinking", "low", "-p", "Hello"]);
  expect(stderr).toMatch(/unsupported-setting.*temperature does not go with thinking/);
  expect(pi.lastSent()?.body).toMatchObject({ thinking: { type: "enabled" } });
  expect(pi.lastSent()?.body).not.toHaveProperty("temperature");
});

it("says which settings stay Pi's own", async () => {
  const pi = await adaOn(`${DEEP}, api_key_env: WORK_KEY, timeout_seconds: 5`);
  const args = ["--profile", "ada", "-p", "Hello"];
  expect((await pi.run(args, { WORK_KEY: "another" })).stderr).toMatch(
    /^.*api_key_env.*\n.*timeout_seconds.*\n$/,
  );
  expect((await pi.run(args, { WORK_KEY: "mock-key" })).stderr).not.toContain("api_key_env");
});
