import { APIConnectionError, APIConnectionTimeoutError, APIError, OpenAI } from "openai";
import type { FinishReason } from "../reply.ts";
import type { PreparedRequest } from "../request.ts";
import {
  type BackendClient,
  clientOptions,
  type Connection,
  type ReplyPart,
  requestOptions,
} from "./backend.ts";

const FINISH_REASONS = new Map<string, FinishReason>([
  ["stop", "stop"],
  ["length", "length"],
  ["content_filter", "refusal"],
]);

class Client extends OpenAI {
  constructor(connection: Connection) {
    const unset = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
    super({ ...clientOptions(connection), ...unset });
    // The SDK has added OPENAI_CUSTOM_HEADERS, which often holds a gateway's token.
    this._options.defaultHeaders = undefined;
  }
}

/** Chat completions, since that is the API which compatible servers have. */
export const openai: BackendClient = {
  send: async (request, connection) =>
    partsOf(
      await new Client(connection).chat.completions.create(bodyOf(request), requestOptions(connection)),
    ),

  faultOf(thrown) {
    if (thrown instanceof APIConnectionTimeoutError) return { kind: "timed-out" };
    if (!(thrown instanceof APIError) || thrown instanceof APIConnectionError) return null;
    const { status, message } = thrown as APIError;
    return { kind: "refused", status, message };
  },
};

function bodyOf({ model, system, messages }: PreparedRequest): OpenAI.ChatCompletionCreateParamsStreaming {
  return {
    model: model.model,
    messages: system === null ? [...messages] : [{ role: "system", content: system }, ...messages],
    temperature: model.temperature,
    top_p: model.topP,
    max_completion_tokens: model.maxTokens,
    reasoning_effort: model.reasoningEffort,
    stream: true,
    stream_options: { include_usage: true },
  };
}

async function* partsOf(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): AsyncIterable<ReplyPart> {
  let isRefusal = false;
  for await (const { choices, usage } of chunks) {
    // Compatible servers leave out what they have nothing to say about, whatever the types promise.
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    if (delta?.refusal) isRefusal = true;
    const text = delta?.content || delta?.refusal || "";
    if (typeof text !== "string") throw new TypeError("the reply is not text");
    yield { text };
    if (reason) yield { finishReason: isRefusal ? "refusal" : (FINISH_REASONS.get(reason) ?? "other") };
    if (usage) yield { usage: { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens } };
  }
}
