import type { Anthropic } from "@anthropic-ai/sdk";
import type { FinishReason } from "../reply.ts";
import type { ReplyPart, WireFormat } from "./wire-format.ts";

const API_VERSION = "2026-10-21";
/** The last version that has `temperature` and `top_p`. */
const SAMPLING_API_VERSION = "2023-06-01";
/** The API requires a limit, and thinking counts towards it. */
const DEFAULT_MAX_TOKENS = 16_384;

type Body = Anthropic.MessageCreateParamsStreaming & { temperature?: number; top_p?: number };

const FINISH_REASONS = new Map<string | null, FinishReason | "error">([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
  ["error", "error"],
]);

/** The Messages API. */
export const anthropic: WireFormat = {
  path: "/v1/messages",
  baseUrlAdvice: "it usually ends before /v1",

  headers: ({ endpoint, temperature, topP }, { key }) => ({
    "anthropic-version": (temperature ?? topP) === undefined ? API_VERSION : SAMPLING_API_VERSION,
    ...(key !== null && { authorization: `Bearer ${key}` }),
    // Some gateways read only this one.
    ...(key !== null && endpoint !== undefined && { "x-api-key": key }),
  }),

  body({ model, system, messages }): Body {
    // `refuseUnsupported` has stopped the levels that this API lacks.
    const effort = model.reasoningEffort as Anthropic.OutputConfig["effort"];
    return {
      model: model.model,
      max_tokens: model.maxTokens ?? DEFAULT_MAX_TOKENS,
      system: system ?? undefined,
      messages: [...messages],
      temperature: model.temperature,
      top_p: model.topP,
      output_config: effort ? { effort } : undefined,
      stream: true,
    };
  },

  amendments: [],

  endsWithDone: false,

  eventReader() {
    let stopReason: string | null = null;
    const tally = usageTally();
    return (value) => {
      const event = value as Anthropic.RawMessageStreamEvent;
      switch (event.type) {
        case "message_start":
          return tally(event.message?.usage);
        case "content_block_start":
          return event.content_block.type === "text" ? { text: event.content_block.text } : {};
        case "content_block_delta":
          return event.delta.type === "text_delta" ? { text: event.delta.text } : {};
        case "message_delta":
          stopReason = event.delta?.stop_reason ?? stopReason;
          return tally(event.usage);
        case "message_stop":
          return { finishReason: FINISH_REASONS.get(stopReason ?? "end_turn") ?? "other", isLast: true };
        default:
          return {};
      }
    };
  },
};

/** Counts are running totals, and a later event may leave some out. A compatible server may send none. */
function usageTally(): (usage: Anthropic.Usage | Anthropic.MessageDeltaUsage | undefined) => ReplyPart {
  const counts = { fresh: 0, cacheWrite: 0, cacheRead: 0, output: 0 };
  return (usage) => {
    if (!usage) return {};
    counts.fresh = usage.input_tokens ?? counts.fresh;
    counts.cacheWrite = usage.cache_creation_input_tokens ?? counts.cacheWrite;
    counts.cacheRead = usage.cache_read_input_tokens ?? counts.cacheRead;
    counts.output = usage.output_tokens ?? counts.output;
    const inputTokens = counts.fresh + counts.cacheWrite + counts.cacheRead;
    return { usage: { inputTokens, outputTokens: counts.output } };
  };
}
