import { expect, it } from "vitest";
import { adaOn } from "./pi.fixture.ts";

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
  {
    what: "an endpoint with a query",
    fields: 'backend: openai, model: deep, endpoint: "ORIGIN/v1?api-version=1"',
  },
  { what: "the vendor's endpoint", fields: "backend: openai, model: deep" },
  { what: "a provider with no key", fields: "backend: openai, model: gpt-5.4-mini" },
  { what: "a level that the model lacks", fields: `${DEEP}, reasoning_effort: max` },
  { what: "a temperature beside thinking", fields: `${THINKER}, reasoning_effort: low, temperature: 0.2` },
])("refuses $what, and names both remedies", async ({ fields }) => {
  const pi = await adaOn(fields);
  const { status, stderr } = await pi.run(["--profile", "ada", "-p", "Hello"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/host-unsupported.*--no-model-profile.*~\/\.po\/models/s);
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

it("says that Pi keeps its own timeout", async () => {
  const pi = await adaOn(`${DEEP}, timeout_seconds: 5`);
  expect((await pi.run(["--profile", "ada", "-p", "Hello"])).stderr).toMatch(
    /unsupported-setting.*timeout_seconds/,
  );
});

const modelsIn = (pi: Awaited<ReturnType<typeof adaOn>>) =>
  pi.sent().map(({ body }) => `${body["model"]} ${body["temperature"]}`);

it("runs every persona on --model-profile, and a resumed conversation stays on it until its persona changes", async () => {
  const pi = await adaOn(`${DEEP}, temperature: 0.2`);
  await pi.run(["--no-profile", "--model-profile=mine", "-p", "One", "/profile bob", "Two"]);
  await pi.run(["--continue", "-p", "Three", "/profile --none", "Four"]);
  expect(modelsIn(pi)).toEqual(["deep 0.2", "deep 0.2", "deep 0.2", "plain undefined"]);
});

it("lets --model-profile replace a model that the user picked in the resumed conversation", async () => {
  const pi = await adaOn(`${DEEP}, temperature: 0.2`);
  const rpc = pi.rpc(["--model-profile=mine"]);
  await rpc.call("set_model", { provider: "chat", modelId: "plain" });
  await rpc.prompt("One");
  await rpc.quit();
  await pi.run(["--continue", "--model-profile=mine", "-p", "Two"]);
  expect(modelsIn(pi)).toEqual(["plain undefined", "deep 0.2"]);
});

it("leaves the model to Pi under --no-model-profile, also in a conversation that began on the persona's", async () => {
  const pi = await adaOn(`${DEEP}, temperature: 0.2`);
  await pi.run(["--profile=ada", "--no-model-profile=true", "-p", "One"]);
  await pi.run(["--profile=ada", "-p", "Two"]);
  await pi.run(["--continue", "--no-model-profile=true", "-p", "Three"]);
  expect(modelsIn(pi)).toEqual(["plain undefined", "deep 0.2", "plain undefined"]);
});

it.each([
  [["--model-profile=mime"], /model-profile-not-found.*"mine"/s],
  [["--model-profile=mine", "--model", "chat/plain"], /--model-profile and --model contradict/],
])("refuses %j", async (flags, message) => {
  const pi = await adaOn(DEEP);
  const { status, stderr } = await pi.run([...flags, "-p", "Hello"]);
  expect([status, stderr, pi.sent()]).toEqual([1, expect.stringMatching(message), []]);
});
