import { failureOf } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { answering, APIS, KEY, refuse, serve } from "./calls.fixture.ts";

const [anthropic, openai] = APIS;

// The shapes in which these servers are reported to refuse a field.
const byOpenAi = (param, message) => [400, { error: { message, type: "invalid_request_error", param } }];
const byMistral = (field, input) => [
  422,
  {
    object: "error",
    message: {
      detail: [
        { type: "extra_forbidden", loc: ["body", field], msg: "Extra inputs are not permitted", input },
      ],
    },
  },
];
const NEEDS_NEW_NAME = byOpenAi(
  "max_tokens",
  "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
);

/** A server that refuses a body for the first of these fields that it has. */
async function refusing(refusals) {
  const { execute, origin, requests } = await serve(openai, (response, { body }) => {
    const field = Object.keys(refusals).find((name) => name in JSON.parse(body));
    return field ? refuse(response, ...refusals[field]) : answering(openai.reply(["Hi"]))(response);
  });
  const bodies = () => requests.map(({ body }) => JSON.parse(body));
  const limits = () =>
    bodies().map((body) =>
      Object.entries(body)
        .filter(([name]) => name.startsWith("max_"))
        .join(),
    );
  const call = (settings = {}) =>
    execute({
      settings: { maxTokens: 5, apiKeyEnv: "TEAM_KEY", ...settings },
      env: { TEAM_KEY: KEY },
      fetch: (_, init) => fetch(origin, init),
    });
  return { call, bodies, limits };
}

describe("the token limit", () => {
  it.each([
    [undefined, "max_completion_tokens,5"],
    ["https://eu.api.openai.com/v1", "max_completion_tokens,5"],
    ["https://team.openai.azure.com/openai/v1", "max_completion_tokens,5"],
    ["https://api.deepseek.com", "max_tokens,5"],
    ["https://gateway.example/api.openai.com", "max_tokens,5"],
  ])("goes to %s as %s alone", async (endpoint, limit) => {
    const { call, limits } = await refusing({});
    await call({ endpoint });
    expect(limits()).toEqual([limit]);
  });

  it("takes the new name where a gateway refuses the old one", async () => {
    const { call, limits } = await refusing({ max_tokens: NEEDS_NEW_NAME });
    await call();
    expect(limits()).toEqual(["max_tokens,5", "max_completion_tokens,5"]);
  });

  it("takes the old name where a server refuses the new one", async () => {
    const { call, limits } = await refusing({ max_completion_tokens: byMistral("max_completion_tokens", 5) });
    await call({ endpoint: "https://team.openai.azure.com/openai/v1" });
    expect(limits()).toEqual(["max_completion_tokens,5", "max_tokens,5"]);
  });

  it("is never dropped, though both names are refused", async () => {
    const { call, limits } = await refusing({
      max_tokens: NEEDS_NEW_NAME,
      max_completion_tokens: byMistral("max_completion_tokens", 5),
    });
    expect(await failureOf(call())).toMatchObject({ code: "provider-error", status: 422 });
    expect(limits()).toHaveLength(2);
  });

  it.each([
    "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
    "max_tokens is too large: 99999",
    "`max_tokens` must be less than or equal to `8192`",
  ])("keeps its name after %j, since the server may ignore the other", async (message) => {
    const { call, limits } = await refusing({ max_tokens: byOpenAi(null, message) });
    expect((await failureOf(call({ maxTokens: 99_999 }))).message).toContain(message);
    expect(limits()).toEqual(["max_tokens,99999"]);
  });
});

describe("a field that a server refuses", () => {
  it("is left out if it is one that we added, and all else is sent again", async () => {
    const { call, bodies } = await refusing({ stream_options: byMistral("stream_options", {}) });
    expect((await call({ temperature: 0 })).text).toBe("Hi");
    const [{ stream_options: _, ...rest }, second] = bodies();
    expect(second).toEqual(rest);
  });

  it("is amended once for each of our fields", async () => {
    const { call, bodies } = await refusing({
      stream_options: byOpenAi("stream_options", "Unknown parameter"),
      max_tokens: NEEDS_NEW_NAME,
    });
    expect((await call()).text).toBe("Hi");
    expect(bodies()).toHaveLength(3);
  });

  it("fails the call if it is the user's, though the error repeats the whole request", async () => {
    const { call, bodies } = await refusing({
      temperature: byMistral("temperature", { max_tokens: 5, stream_options: {} }),
    });
    expect((await failureOf(call({ temperature: 0 }))).message).toContain("body.temperature: Extra inputs");
    expect(bodies()).toHaveLength(1);
  });
});

describe.each(APIS)("an error from the $backend API", (api) => {
  it.each([
    [{ error: "No such thing" }],
    [{ message: "No such thing" }],
    [{ detail: "No such thing" }],
    [{ object: "error", message: "No such thing", param: null }],
    [{ statusCode: 400, error: "Bad Request", message: "No such thing" }],
    [{ errors: [{ code: 7003, message: "No such thing" }] }],
    [[{ error: { code: 400, message: "No such thing" } }]],
  ])("gives the server's reason in %j", async (body) => {
    const { execute } = await serve(api, (response) => refuse(response, 422, body));
    expect((await failureOf(execute())).diagnostics[0].message).toBe(
      "the provider answered 422: No such thing",
    );
  });

  it.each([
    [404, "404 page not found", "provider-error"],
    [405, '{"detail":"Method Not Allowed"}', "provider-error"],
    [200, '{"error":"Unexpected endpoint or method."}', "provider-error"],
    [200, "<!doctype html>\n<title>Chat</title>", "reply-incomplete"],
  ])("points at the endpoint's path after a %i with %j", async (status, body, code) => {
    const { execute } = await serve(api, (response) => response.writeHead(status).end(body));
    const [diagnostic] = (await failureOf(execute())).diagnostics;
    expect(diagnostic).toMatchObject({
      code,
      hint: expect.stringMatching(/is added to the endpoint.*\/v1$/),
    });
    expect(diagnostic.message).toMatch(/not found|Not Allowed|Unexpected endpoint|<title>/);
  });

  it("points at the model where the server does", async () => {
    const { execute } = await serve(api, (response) =>
      refuse(response, 404, api.errorBody("model 'x' not found")),
    );
    expect((await failureOf(execute())).diagnostics[0].hint).toBe("check the model profile's model");
  });
});

it.each([
  [openai, "/openai/deployments/chat/chat/completions?api-version=2024-10-21"],
  [anthropic, "/openai/deployments/chat/v1/messages?api-version=2024-10-21"],
])("keeps an endpoint's api-version after the path (%#)", async (api, url) => {
  const { execute, origin, requests } = await serve(api);
  await execute({ settings: { endpoint: `${origin}/openai/deployments/chat/?api-version=2024-10-21` } });
  expect(requests[0].url).toBe(url);
});
