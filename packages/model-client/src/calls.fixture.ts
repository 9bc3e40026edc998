import { anthropicReply, loopbackServer, openaiReply, writeEvents } from "@po-profiles/testing";
import { executeRequest } from "./execute-request.ts";

export const KEY = "sk-test-4f9a77c1";

export const APIS = [
  {
    backend: "anthropic",
    base: "",
    reply: anthropicReply,
    /** The events up to and including the first text. */
    opening: anthropicReply(["Hel"]).slice(0, 3),
    limitReason: "max_tokens",
    refusalReason: "refusal",
    errorBody: (message) => ({ type: "error", error: { type: "api_error", message } }),
  },
  {
    backend: "openai",
    base: "/v1",
    reply: openaiReply,
    opening: openaiReply(["Hel"]).slice(0, 1),
    limitReason: "length",
    refusalReason: "content_filter",
    errorBody: (message) => ({ error: { type: "server_error", message } }),
  },
];

export function preparedFor(api, settings = {}) {
  return {
    model: { id: "test", backend: api.backend, model: "mock", ...settings },
    system: "Be brief.",
    messages: [{ role: "user", content: "Hi" }],
    diagnostics: [],
  };
}

export const answering = (events) => (response) => writeEvents(response, events).end();

export function refuse(response, status, body, headers = { "retry-after-ms": "1" }) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** A server, and a way to execute a profile whose endpoint it is. */
export async function serve(api, respond = answering(api.reply(["Hello"]))) {
  const { origin, requests } = await loopbackServer(respond);
  const execute = ({ settings = {}, env = {}, ...options } = {}) =>
    executeRequest(preparedFor(api, { endpoint: origin + api.base, ...settings }), env, options);
  return { origin, requests, execute };
}
