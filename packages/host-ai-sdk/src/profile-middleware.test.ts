import { createProfileRuntime } from "@po-profiles/profile-runtime";
import { codeOf, example, memoryTree, placesIn } from "@po-profiles/testing";
import { generateText, simulateReadableStream, streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, it } from "vitest";
import { profileMiddleware } from "./profile-middleware.ts";

const ENDING = {
  finishReason: { unified: "stop", raw: "stop" },
  usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
};
globalThis.AI_SDK_LOG_WARNINGS = false;
const SETTINGS = "backend: openai, model: small, temperature: 0.3, top_p: 0.8, max_tokens: 50";

function setUp({ request, provider = "openai.chat", modelId = "small" } = {}) {
  const tree = memoryTree({
    "home/.po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
    "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: light\n---\nYou are Ada.",
    "home/.po/agents/bob/SOUL.md": "You are Bob.",
    "home/.po/models/light.yaml": `{ id: light, ${SETTINGS} }`,
    "home/.po/models/served.yaml": `{ id: served, ${SETTINGS}, endpoint: "https://models.invalid/v1" }`,
    "home/.po/prefills/config.json": JSON.stringify({
      schemaVersion: 2,
      defaultProfileId: null,
      bindings: [{ id: "b-00000001", profileId: "terse", provider: "openai", model: "small" }],
    }),
    ...example("home/.po/prefills", "terse"),
  });
  const inner = new MockLanguageModelV3({
    provider,
    modelId,
    doGenerate: { content: [{ type: "text", text: "Hi" }], warnings: [], ...ENDING },
    doStream: { stream: simulateReadableStream({ chunks: [{ type: "finish", ...ENDING }] }) },
  });
  const runtime = createProfileRuntime(placesIn(tree));
  const middleware = profileMiddleware(runtime, request);
  return { tree, inner, runtime, model: wrapLanguageModel({ model: inner, middleware }) };
}

const lines = ({ prompt }) => prompt.map(({ role, content }) => `${role}: ${content[0].text ?? content}`);

it("puts the persona at the start of the one system message, and the example before the conversation", async () => {
  const { model, inner } = setUp();
  await generateText({ model, system: "Use metric units.", prompt: "Now" });
  await streamText({ model, system: "Use metric units.", prompt: "Now" }).consumeStream();
  const expected = [
    "system: You are Ada.\n\nUse metric units.",
    "user: Question of terse",
    "assistant: Answer of terse",
    "user: Now",
  ];
  expect([...inner.doGenerateCalls, ...inner.doStreamCalls].map(lines)).toEqual([expected, expected]);
});

it("matches bindings against the wrapped model, not the model profile", async () => {
  const { model, inner } = setUp({ modelId: "large" });
  await generateText({ model, prompt: "Now" });
  expect(lines(inner.doGenerateCalls[0])).toEqual(["system: You are Ada.", "user: Now"]);
});

it("never ends a request on the example", async () => {
  const { model, inner } = setUp();
  await model.doGenerate({ prompt: [{ role: "system", content: "Begin." }] });
  expect(lines(inner.doGenerateCalls[0])).toEqual(["system: You are Ada.\n\nBegin."]);
});

it("adds nothing that the request switches off", async () => {
  const { model, inner } = setUp({ request: { profile: null, prefill: { kind: "off" } } });
  await generateText({ model, prompt: "Now" });
  expect(lines(inner.doGenerateCalls[0])).toEqual(["user: Now"]);
});

it("fills only the settings that the caller left unset", async () => {
  const { model, inner } = setUp();
  await generateText({ model, prompt: "Now", temperature: 0 });
  expect(inner.doGenerateCalls[0]).toMatchObject({ temperature: 0, topP: 0.8, maxOutputTokens: 50 });
});

it.each([
  ["another model", { modelId: "large" }, undefined],
  ["another vendor's model of that name", { provider: "anthropic.messages" }, undefined],
  ["a compatible server's model", { provider: "ollama.chat", request: { modelProfile: "served" } }, 0.3],
  [
    "a gateway's model that the request names",
    {
      provider: "gateway",
      modelId: "openai/small",
      request: { hostModel: { provider: "openai", id: "small" } },
    },
    0.3,
  ],
])("decides whether %s is the profile's model", async (_, wrapped, temperature) => {
  const { model, inner } = setUp(wrapped);
  await generateText({ model, prompt: "Now" });
  expect(inner.doGenerateCalls[0].temperature).toBe(temperature);
});

it("sees an edit, and its warnings, at the next call", async () => {
  const codes = [];
  const { model, inner, tree } = setUp({ request: { onDiagnostic: ({ code }) => codes.push(code) } });
  await generateText({ model, prompt: "Now" });
  tree.write({ "home/.po/agents/ada/profile.md": "---\nname: Ada\nPrefill: x\n---\nEdited." });
  await generateText({ model, prompt: "Now" });
  expect(inner.doGenerateCalls.map((call) => lines(call)[0])).toEqual([
    "system: You are Ada.",
    "system: Edited.",
  ]);
  expect(codes).toEqual(["front-matter"]);
});

it.each([
  [{ profile: "nobody" }, "profile-not-found"],
  [{ signal: AbortSignal.abort() }, "cancelled"],
])("does not call the model when %j fails to resolve", async (request, code) => {
  const { model, inner } = setUp({ request });
  expect(await codeOf(generateText({ model, prompt: "Now" }))).toBe(code);
  expect(inner.doGenerateCalls).toEqual([]);
});

it("chooses the request for each call with a function, which may be asynchronous", async () => {
  const { model, inner } = setUp({ request: async ({ headers }) => ({ profile: headers["x-persona"] }) });
  for (const name of ["bob", "ada"])
    await generateText({ model, prompt: "Now", headers: { "x-persona": name } });
  expect(inner.doGenerateCalls.map((call) => lines(call)[0])).toEqual([
    "system: You are Bob.",
    "system: You are Ada.",
  ]);
});

it.each([() => undefined, () => "bob", "bob"])(
  "never takes the request %o for the default persona",
  async (request) => {
    expect(await codeOf(generateText({ model: setUp({ request }).model, prompt: "Now" }))).toBe(
      "invalid-option",
    );
  },
);

it("keeps to a resolution that it is given, whatever the files say later", async () => {
  const { inner, runtime, tree } = setUp();
  const middleware = profileMiddleware(await runtime.resolve({ profile: "bob" }));
  tree.write({ "home/.po/agents/bob/SOUL.md": "Edited." });
  await generateText({ model: wrapLanguageModel({ model: inner, middleware }), prompt: "Now" });
  expect(lines(inner.doGenerateCalls[0])[0]).toBe("system: You are Bob.");
});

it("refuses a resolution that is not awaited, or that comes with a request", async () => {
  const resolving = setUp().runtime.resolve();
  expect(() => profileMiddleware(resolving)).toThrow("await resolve()");
  const resolution = await resolving;
  expect(() => profileMiddleware(resolution, { profile: "bob" })).toThrow("takes no request");
});

it.each([
  { openai: { previousResponseId: "resp_1" } },
  { azure: { conversation: "conv_1" } },
  { anthropic: { thread: { type: "continue", previousMessageId: "msg_1" } } },
])("leaves the example out of a conversation that continues by %j", async (providerOptions) => {
  const { model, inner } = setUp();
  await generateText({ model, prompt: "Now", providerOptions });
  expect(lines(inner.doGenerateCalls[0])).toEqual(["system: You are Ada.", "user: Now"]);
});

it("says among the AI SDK's own warnings that another model gets none of the settings", async () => {
  const { model } = setUp({ modelId: "large" });
  const expected = [{ type: "other", message: expect.stringContaining('"light" is not applied') }];
  expect((await generateText({ model, prompt: "Now" })).warnings).toEqual(expected);
  expect(await streamText({ model, prompt: "Now" }).warnings).toEqual(expected);
});

it("gives no chat the persona of another whose tool call has the same id", async () => {
  const { model, inner } = setUp({ request: ({ headers }) => ({ profile: headers.persona }) });
  const call = { type: "tool-call", toolCallId: "call_1", toolName: "look", input: "{}" };
  const systems = [];
  inner.doGenerate = async ({ prompt }) => (
    systems.push(prompt[0].content),
    { content: [call], warnings: [], ...ENDING }
  );
  const asked = [{ role: "user", content: [{ type: "text", text: "Now" }] }];
  const answered = [
    ...asked,
    { role: "assistant", content: [call] },
    { role: "tool", content: [{ ...call, type: "tool-result" }] },
  ];
  for (const prompt of [asked, answered])
    for (const persona of ["ada", "bob"]) await model.doGenerate({ prompt, headers: { persona } });
  expect(systems).toEqual(["You are Ada.", "You are Bob.", "You are Ada.", "You are Bob."]);
});
