import type { ServerResponse } from "node:http";

/** One server-sent event. Those with a `type` are named after it, as Anthropic's API does. */
export type StreamEvent = Readonly<Record<string, unknown>> | "[DONE]";

/** Starts or continues an event stream, and leaves it open. */
export function writeEvents(response: ServerResponse, events: readonly StreamEvent[]): ServerResponse {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (event === "[DONE]") response.write("data: [DONE]\n\n");
    else
      response.write(
        `${typeof event["type"] === "string" ? `event: ${event["type"]}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
  }
  return response;
}

/** A whole streamed reply of the Anthropic messages API. */
export function anthropicReply(chunks: readonly string[], stopReason = "end_turn"): StreamEvent[] {
  const usage = { input_tokens: 11, output_tokens: 0 };
  return [
    {
      type: "message_start",
      message: {
        id: "msg_1",
        type: "message",
        role: "assistant",
        model: "mock",
        content: [],
        stop_reason: null,
        usage,
      },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...chunks.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: stopReason, stop_sequence: null },
      usage: { output_tokens: 7 },
    },
    { type: "message_stop" },
  ];
}

/** A whole streamed reply of the OpenAI chat completions API. */
export function openaiReply(chunks: readonly string[], finishReason = "stop"): StreamEvent[] {
  const chunk = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "mock" };
  return [
    ...chunks.map((content) => ({
      ...chunk,
      choices: [{ index: 0, delta: { role: "assistant", content }, finish_reason: null }],
    })),
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishReason }] },
    { ...chunk, choices: [], usage: { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 } },
    "[DONE]",
  ];
}
