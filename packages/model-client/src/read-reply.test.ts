import { codeOf, failureOf, openaiReply, writeEvents } from "@po-profiles/testing";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { answering, APIS, preparedFor, serve } from "./calls.fixture.ts";
import { executeRequest } from "./execute-request.ts";

const openai = APIS[1];
const saying = (content) => ({ choices: [{ delta: { content } }] });

describe.each(APIS)("a complete reply of the $backend API", (api) => {
  const whole = { text: "Hello", usage: { inputTokens: 11, outputTokens: 7 }, finishReason: "stop" };

  it("ends the call though the connection is held open", async () => {
    const { execute } = await serve(api, (response) => writeEvents(response, api.reply(["Hello"])));
    expect(await execute()).toEqual(whole);
  });

  it("counts though the connection is reset after it, while onText is busy", async () => {
    let open;
    const { execute } = await serve(api, (response) => (open = writeEvents(response, api.opening)));
    const onText = async (text) => {
      if (text !== "Hel") return;
      writeEvents(open, api.reply(["Hel", "lo"]).slice(api.opening.length)).write("\n", () =>
        open.socket.resetAndDestroy(),
      );
      await sleep(100);
    };
    expect(await execute({ onText })).toEqual(whole);
  });

  it("counts though it comes in one piece with the end of the connection", async () => {
    const { execute } = await serve(api, (response) =>
      writeEvents(response, api.reply(["Hello"])).write("\n", () => response.socket.resetAndDestroy()),
    );
    expect(await execute()).toEqual(whole);
  });

  it("gives an emoji whole that is split over two events", async () => {
    const { execute } = await serve(api, answering(api.reply(["a\uD83D", "\uDE00", "\uD83D", "\uDE00b"])));
    const pieces = [];
    expect((await execute({ onText: (piece) => pieces.push(piece) })).text).toBe("a😀😀b");
    expect(pieces).toEqual(["a", "😀", "😀b"]);
  });

  it("fails if its reason for ending is an error", async () => {
    const { execute } = await serve(api, answering(api.reply(["Half"], "error")));
    const pieces = [];
    expect(await codeOf(execute({ onText: (piece) => pieces.push(piece) }))).toBe("provider-error");
    expect(pieces).toEqual(["Half"]);
  });
});

describe("a compatible server's stream", () => {
  it("may hold lists of thinking and text", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hm" }] };
    const events = [
      saying([thinking]),
      saying([thinking, { type: "text", text: "An" }]),
      ...openaiReply(["swer"]),
    ];
    expect((await (await serve(openai, answering(events))).execute()).text).toBe("Answer");
  });

  it("may end in [DONE] with no reason", async () => {
    const { execute } = await serve(openai, (response) => writeEvents(response, [saying("Hi"), "[DONE]"]));
    expect(await execute()).toEqual({ text: "Hi", usage: null, finishReason: "stop" });
  });

  it("may give a reason, and then neither [DONE] nor an end", async () => {
    const { execute } = await serve(openai, (response) =>
      writeEvents(response, openaiReply(["Hi"]).slice(0, 2)),
    );
    expect(await execute()).toEqual({ text: "Hi", usage: null, finishReason: "stop" });
  });

  it("may come a byte at a time, with CRLF, comments and no last blank line", async () => {
    const bytes = Buffer.from(`: ping\r\n\r\ndata: ${JSON.stringify(saying("é😀"))}\r\n\r\ndata: [DONE]`);
    const fetch = async () =>
      new Response(ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte))));
    expect((await executeRequest(preparedFor(openai), { OPENAI_API_KEY: "k" }, { fetch })).text).toBe("é😀");
  });

  it.each([
    'data: {"object":"error","message":"Out of memory"}',
    'data: {"error":"Out of memory"}',
    'data: {"choices":[{"finish_reason":"error","error":{"message":"Out of memory"}}]}',
    "event: error\ndata: Out of memory",
    'error: {"code":500,"message":"Out of memory"}',
  ])("fails with the reason in %j, though [DONE] follows", async (event) => {
    const { execute } = await serve(openai, (response) =>
      writeEvents(response, openai.opening).end(`${event}\n\ndata: [DONE]\n\n`),
    );
    expect((await failureOf(execute())).diagnostics).toMatchObject([
      { code: "provider-error", message: "the provider failed during its reply: Out of memory" },
    ]);
  });
});

describe("the count of input tokens", () => {
  it.each([
    ["word ".repeat(30_000), 4096, ["prompt-truncated"]],
    ["word ".repeat(4000), 4096, undefined],
    [`${"-".repeat(80)}\n${" ".repeat(80)}`.repeat(1000), 4096, undefined],
    ["word ".repeat(30_000), 0, undefined],
  ])("gives a warning only where it is far too small (%#)", async (content, count, codes) => {
    const usage = { usage: { prompt_tokens: count, completion_tokens: 1 } };
    const { origin } = await serve(openai, answering([saying("Hi"), usage, "[DONE]"]));
    const prepared = { ...preparedFor(openai, { endpoint: origin }), messages: [{ role: "user", content }] };
    expect((await executeRequest(prepared, {})).diagnostics?.map(({ code }) => code)).toEqual(codes);
  });
});
