import { anthropicReply, example, loopbackServer, openaiReply, writeEvents } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { OLLAMA_MODEL, startOllama } from "../ollama.fixture.ts";
import { AI_VERSIONS, application } from "./application.fixture.ts";

const OPENING = `
  import { writeFileSync } from "node:fs";
  import { createAnthropic } from "@ai-sdk/anthropic";
  import { createOpenAI } from "@ai-sdk/openai";
  import { generateText, jsonSchema, stepCountIs, streamText, wrapLanguageModel } from "ai";
  import { createProfileRuntime, ProfileError } from "po-profiles";
  import { profileMiddleware, profileModel } from "po-profiles/ai-sdk";
  const runtime = createProfileRuntime();
  const resolution = await runtime.resolve();
  const model = profileModel(resolution, { openai: createOpenAI, anthropic: createAnthropic });`;
const SAY = 'console.log(await streamText({ model, prompt: "Now" }).text);';
const ENV = { OPENAI_API_KEY: "vendor-key", ANTHROPIC_API_KEY: "vendor-key", TEAM_KEY: "team-key" };
const SOUL = "home/.po/agents/ada/SOUL.md";

const answer = (response, { url }) =>
  writeEvents(response, (url.includes("/messages") ? anthropicReply : openaiReply)(["Hi"])).end();

/** Asks for a tool until it has had two results, in a stream or not. */
function askForTools(response, { body }) {
  const { messages, stream } = JSON.parse(body);
  const done = messages.filter(({ role }) => role === "tool").length;
  const call = {
    index: 0,
    id: `call_${done}`,
    type: "function",
    function: { name: "edit", arguments: "{}" },
  };
  const message = { role: "assistant", ...(done < 2 ? { tool_calls: [call] } : { content: "Done" }) };
  const choice = { index: 0, finish_reason: done < 2 ? "tool_calls" : "stop" };
  if (stream) writeEvents(response, [{ choices: [{ ...choice, delta: message }] }, "[DONE]"]).end();
  else response.end(JSON.stringify({ choices: [{ ...choice, message }] }));
}

describe.each(AI_VERSIONS)("ai $version", ({ aliases }) => {
  function over(fields) {
    const { run } = application(
      {
        "home/.po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
        "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: mine\nprefill: terse\n---\n",
        [SOUL]: "You are Ada.",
        "home/.po/models/mine.yaml": JSON.stringify({ id: "mine", backend: "openai", model: "m", ...fields }),
        ...example("home/.po/prefills", "terse"),
      },
      aliases,
    );
    return (program) => run(OPENING + program, ENV);
  }

  describe.each([
    { backend: "openai", base: "/v1", path: "/v1/chat/completions", effort: { reasoning_effort: "high" } },
    { backend: "anthropic", base: "", path: "/v1/messages", effort: { output_config: { effort: "high" } } },
  ])("with profileModel and the $backend backend", ({ backend, base, path, effort }) => {
    it("gets a real Ollama's reply within max_tokens, and sends it no vendor's key", async () => {
      const { origin, requests } = await startOllama();
      const run = over({ backend, model: OLLAMA_MODEL, endpoint: origin + base, max_tokens: 3 });
      const printed = await run(`${SAY} console.log((await generateText({ model, prompt: "Now" })).text);`);
      expect(printed.trim().split(/\n\s*/)).toEqual(["w1 w2 w3", "w1 w2 w3"]);
      expect(requests[0].body).toMatch(/You are Ada.*Question of terse.*Answer of terse.*Now/);
      expect(JSON.stringify(requests)).not.toContain("vendor-key");
    });

    it("sends the whole model profile", async () => {
      const { origin, requests } = await loopbackServer(answer);
      const endpoint = `${origin}${base}?api-version=1`;
      await over({ backend, endpoint, api_key_env: "TEAM_KEY", temperature: 0.3, reasoning_effort: "high" })(
        SAY,
      );
      expect(requests).toMatchObject([
        { url: `${path}?api-version=1`, headers: { authorization: "Bearer team-key" } },
      ]);
      expect(JSON.parse(requests[0].body)).toMatchObject({ model: "m", temperature: 0.3, ...effort });
    });

    it("sends the vendor's key to the vendor, whatever a base URL variable says", async () => {
      const printed = await over({ backend })(`
        process.env.${backend.toUpperCase()}_BASE_URL = "http://127.0.0.1:9";
        const elsewhere = profileModel(resolution, { openai: createOpenAI, anthropic: createAnthropic });
        globalThis.fetch = (url, { headers }) => process.exit(console.log(url, JSON.stringify(headers)));
        await generateText({ model: elsewhere, prompt: "Now" });`);
      expect(printed).toMatch(
        new RegExp(`^https://api.${backend}.com/v1/(?:responses|messages) .*vendor-key`),
      );
    });
  });

  it("ends a call of profileModel at timeout_seconds, with our own error class", async () => {
    const { origin } = await loopbackServer(() => undefined);
    const run = over({ endpoint: origin, timeout_seconds: 0.2 });
    const call =
      'await generateText({ model, prompt: "Now" }).catch((error) => console.log(error instanceof ProfileError, error.code));';
    expect(await run(call)).toBe("true timed-out\n");
  });

  it("follows no redirect with profileModel", async () => {
    const elsewhere = await loopbackServer(answer);
    const { origin } = await loopbackServer((response) =>
      response.writeHead(307, { location: elsewhere.origin }).end(),
    );
    const printed = await over({ endpoint: origin })(
      'await generateText({ model, prompt: "Now" }).catch((error) => console.log(error.statusCode));',
    );
    expect([printed, elsewhere.requests]).toEqual(["307\n", []]);
  });

  it.each(["generateText", "streamText"])(
    "keeps one persona through a tool loop of %s, and sees the edit afterwards",
    async (method) => {
      const { origin, requests } = await loopbackServer(askForTools);
      await over({ endpoint: origin, reasoning_effort: "low" })(`
      const inner = createOpenAI({ baseURL: "${origin}" }).chat("m");
      const wrapped = wrapLanguageModel({ model: inner, middleware: profileMiddleware(runtime, () => ({ profile: "ada" })) });
      const tools = { edit: { inputSchema: jsonSchema({ type: "object" }), execute: () => writeFileSync("${SOUL}", "Edited.") ?? "ok" } };
      for (const steps of [3, 1])
        await (await ${method}({ model: wrapped, system: "Be brief.", prompt: "Now", tools, stopWhen: stepCountIs(steps) })).text;`);
      const bodies = requests.map(({ body }) => JSON.parse(body));
      const systems = bodies.map(({ messages }) =>
        messages.filter(({ role }) => role === "system").map(({ content }) => content),
      );
      expect(systems).toEqual([...Array(3).fill(["You are Ada.\n\nBe brief."]), ["Edited.\n\nBe brief."]]);
      expect(bodies[0].reasoning_effort).toBe("low");
    },
  );

  it("has the middleware's warnings among its own", async () => {
    const { origin } = await loopbackServer(answer);
    const printed = await over({ endpoint: origin })(`
      const inner = createOpenAI({ baseURL: "${origin}" }).chat("other");
      const { warnings } = streamText({ model: wrapLanguageModel({ model: inner, middleware: profileMiddleware(resolution) }), prompt: "Now" });
      console.log(JSON.stringify(await warnings));`);
    expect(printed).toContain("is not applied");
  });
});
