import {
  Anthropic,
  APIConnectionError,
  APIConnectionTimeoutError,
  APIError,
  type ClientOptions,
} from "@anthropic-ai/sdk";
import type { FinishReason } from "../reply.ts";
import type { PreparedRequest } from "../request.ts";
import {
  type BackendClient,
  clientOptions,
  type Connection,
  type ReplyPart,
  requestOptions,
} from "./backend.ts";

/** The API requires a limit, and thinking counts towards it. */
const DEFAULT_MAX_TOKENS = 16_384;

const FINISH_REASONS = new Map<Anthropic.StopReason | null, FinishReason>([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
]);

class Client extends Anthropic {
  // The SDK's declarations leave this field out. The credential tests fail if it ever moves.
  declare private readonly _options: ClientOptions;

  constructor(connection: Connection) {
    super({ ...clientOptions(connection), webhookKey: null, openTelemetry: false });
    // No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, which often holds a gateway's token.
    this._options.defaultHeaders = undefined;
  }
}

export const anthropic: BackendClient = {
  send: async (request, connection) =>
    partsOf(await new Client(connection).messages.create(bodyOf(request), requestOptions(connection))),

  faultOf(thrown) {
    if (thrown instanceof APIConnectionTimeoutError) return { kind: "timed-out" };
    if (!(thrown instanceof APIError) || thrown instanceof APIConnectionError) return null;
    const { status, message } = thrown as APIError;
    // The SDK appends the endpoint's path, which is a file's value.
    return { kind: "refused", status, message: message.replace(/ \((?:\w+: [^,]*, )*path: .*/s, "") };
  },
};

function bodyOf({ model, system, messages }: PreparedRequest): Anthropic.MessageCreateParamsStreaming {
  // The catalog has refused the levels that this API lacks.
  const effort = model.reasoningEffort as Anthropic.OutputConfig["effort"];
  return {
    model: model.model,
    max_tokens: model.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: system ?? undefined,
    messages: [...messages],
    output_config: effort ? { effort } : undefined,
    stream: true,
  };
}

async function* partsOf(events: AsyncIterable<Anthropic.RawMessageStreamEvent>): AsyncIterable<ReplyPart> {
  let stopReason: Anthropic.StopReason | null = null;
  const counts = { fresh: 0, cacheWrite: 0, cacheRead: 0, output: 0 };
  // Counts are running totals, and a later event may leave some out. A compatible server may send none.
  const tally = (usage: Anthropic.Usage | Anthropic.MessageDeltaUsage | undefined): ReplyPart => {
    if (!usage) return {};
    counts.fresh = usage.input_tokens ?? counts.fresh;
    counts.cacheWrite = usage.cache_creation_input_tokens ?? counts.cacheWrite;
    counts.cacheRead = usage.cache_read_input_tokens ?? counts.cacheRead;
    counts.output = usage.output_tokens ?? counts.output;
    const inputTokens = counts.fresh + counts.cacheWrite + counts.cacheRead;
    return { usage: { inputTokens, outputTokens: counts.output } };
  };

  for await (const event of events) {
    switch (event.type) {
      case "message_start":
        yield tally(event.message.usage);
        break;
      case "content_block_start":
        if (event.content_block.type === "text") yield { text: event.content_block.text };
        break;
      case "content_block_delta":
        if (event.delta.type === "text_delta") yield { text: event.delta.text };
        break;
      case "message_delta":
        stopReason = event.delta.stop_reason ?? stopReason;
        yield tally(event.usage);
        break;
      case "message_stop":
        yield { finishReason: FINISH_REASONS.get(stopReason) ?? "other" };
    }
  }
}
