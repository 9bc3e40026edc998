import { Anthropic } from "@anthropic-ai/sdk";
import { OpenAI } from "openai";
import { executeRequest } from "../execute-request.ts";
import { anthropicReply, failureOf, openaiReply } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { answering, APIS, KEY, preparedFor, serve } from "../calls.fixture.ts";

const [anthropic, openai] = APIS;

describe("the anthropic backend", () => {
  it("sends the system prompt beside the messages, with the token limit that the API requires", async () => {
    const { execute, requests } = await serve(anthropic);
    await execute();
    expect(requests).toMatchObject([{ method: "POST", url: "/v1/messages" }]);
    expect(requests[0].headers["anthropic-version"]).toMatch(/^\d{4}-\d\d-\d\d$/);
    expect(requests[0].body).toBe(
      '{"model":"mock","max_tokens":16384,"system":"Be brief.","messages":[{"role":"user","content":"Hi"}],"stream":true}',
    );
  });

  it("sends max_tokens, and reasoning_effort as output_config.effort", async () => {
    const { execute, requests } = await serve(anthropic);
    await execute({ settings: { maxTokens: 99, reasoningEffort: "xhigh" } });
    expect(JSON.parse(requests[0].body)).toMatchObject({
      max_tokens: 99,
      output_config: { effort: "xhigh" },
    });
  });

  it.each([{ reasoningEffort: "none" }, { reasoningEffort: "minimal" }])(
    "refuses %o, which the API has no place for, and sends nothing",
    async (settings) => {
      const { execute, requests } = await serve(anthropic);
      expect((await failureOf(execute({ settings }))).code).toBe("unsupported-setting");
      expect(requests).toEqual([]);
    },
  );

  it("sends temperature and top_p to an endpoint, under the API version that has them", async () => {
    const { execute, requests } = await serve(anthropic);
    await execute({ settings: { temperature: 0, topP: 0.5 } });
    expect(JSON.parse(requests[0].body)).toMatchObject({ temperature: 0, top_p: 0.5 });
    expect(requests[0].headers["anthropic-version"]).toBe("2023-06-01");
  });

  it.each([{ temperature: 0 }, { topP: 0.5 }])("refuses %o for Anthropic's own service", async (settings) => {
    const call = executeRequest(
      preparedFor(anthropic, settings),
      { ANTHROPIC_API_KEY: KEY },
      { fetch: vi.fn() },
    );
    expect((await failureOf(call)).code).toBe("unsupported-setting");
  });

  it("does not take the other API's stream for an empty reply", async () => {
    const { execute } = await serve(anthropic, answering(openaiReply(["Hi"])));
    expect((await failureOf(execute())).code).toBe("reply-incomplete");
  });

  it("leaves thinking out of the text, and counts cached tokens as input", async () => {
    const [start, ...rest] = anthropicReply(["Answer"]);
    const usage = { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300 };
    const thinking = {
      type: "content_block_delta",
      index: 0,
      delta: { type: "thinking_delta", thinking: "Hm" },
    };
    const events = [{ ...start, message: { ...start.message, usage } }, thinking, ...rest];
    const { execute } = await serve(anthropic, answering(events));
    expect(await execute()).toMatchObject({ text: "Answer", usage: { inputTokens: 321, outputTokens: 7 } });
  });
});

describe("the openai backend", () => {
  it("sends the system prompt as the first message, and no setting that the profile lacks", async () => {
    const { execute, requests } = await serve(openai);
    await execute();
    expect(requests).toMatchObject([{ method: "POST", url: "/v1/chat/completions" }]);
    expect(requests[0].body).toBe(
      '{"model":"mock","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Hi"}],"stream":true,"stream_options":{"include_usage":true}}',
    );
  });

  it("sends each setting under the API's name for it, zero included", async () => {
    const { execute, requests } = await serve(openai);
    await execute({ settings: { temperature: 0, topP: 0.5, maxTokens: 99, reasoningEffort: "none" } });
    expect(requests[0].body).toContain(
      '"temperature":0,"top_p":0.5,"max_tokens":99,"reasoning_effort":"none"',
    );
  });

  it("takes the sparse chunks of a compatible server, which reports no usage", async () => {
    const events = [
      {},
      { choices: [{ delta: { content: "Hi" } }] },
      { choices: [{ finish_reason: "abort" }] },
    ];
    const { execute } = await serve(openai, answering(events));
    expect(await execute()).toEqual({ text: "Hi", usage: null, finishReason: "other" });
  });

  it("gives a refusal's words as the text", async () => {
    const events = [{ choices: [{ delta: { refusal: "No." } }] }, ...openaiReply([])];
    const { execute } = await serve(openai, answering(events));
    expect(await execute()).toMatchObject({ text: "No.", finishReason: "refusal" });
  });
});

// An update of an SDK that changes the path, the API's version or the place of the key shows here.
it.each([
  [anthropic, (options, body) => new Anthropic(options).messages.create(body)],
  [openai, (options, body) => new OpenAI(options).chat.completions.create(body)],
])("asks a vendor as its own SDK does (%#)", async (api, create) => {
  const { origin, requests } = await serve(api);
  const urls = [];
  const toMock = (url, init) => (urls.push(url), fetch(origin, init));
  await executeRequest(preparedFor(api), { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY }, { fetch: toMock });
  await create({ apiKey: KEY, baseURL: null, fetch: toMock }, JSON.parse(requests[0].body));

  const [ours, theirs] = requests.map(({ method, headers, body }, index) => ({
    url: urls[index],
    method,
    body,
    headers: Object.entries(headers)
      .filter(([name]) => /^(?:authorization|content-type|anthropic-|.*api-key)/.test(name))
      .toSorted(),
  }));
  expect(ours).toEqual(theirs);
});
