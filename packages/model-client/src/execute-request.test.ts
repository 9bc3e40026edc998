import { getEventListeners, once } from "node:events";
import { codeOf, failureOf, writeEvents } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { answering, APIS, preparedFor, refuse, serve } from "./calls.fixture.ts";
import { executeRequest } from "./execute-request.ts";

describe.each(APIS)("a call to the $backend API", (api) => {
  it("streams each piece as it arrives, and ends with the whole reply", async () => {
    let open;
    const { execute } = await serve(api, (response) => (open = writeEvents(response, api.opening)));
    const pieces = [];
    const onText = (text) => {
      // The rest is sent only once the first piece has been seen.
      if (pieces.push(text) === 1)
        writeEvents(open, api.reply(["Hel", "lo ✓"]).slice(api.opening.length)).end();
    };
    const { signal } = new AbortController();
    expect(await execute({ onText, signal })).toEqual({
      text: "Hello ✓",
      usage: { inputTokens: 11, outputTokens: 7 },
      finishReason: "stop",
    });
    expect(pieces).toEqual(["Hel", "lo ✓"]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  it.each([
    ["length", api.limitReason],
    ["refusal", api.refusalReason],
  ])("says that a reply ended by %s", async (finishReason, reason) => {
    const { execute } = await serve(api, answering(api.reply(["So"], reason)));
    expect(await execute()).toMatchObject({ text: "So", finishReason });
  });

  it("gives a complete reply with no text as empty text", async () => {
    const { execute } = await serve(api, answering(api.reply([])));
    expect(await execute()).toMatchObject({ text: "", finishReason: "stop" });
  });

  it("retries a 429 with the same bytes", async () => {
    const { execute, requests } = await serve(api, (response, _, index) =>
      index === 0
        ? refuse(response, 429, api.errorBody("Slow down"))
        : answering(api.reply(["Hi"]))(response),
    );
    expect((await execute()).text).toBe("Hi");
    expect(requests.map(({ body }) => body)).toEqual([requests[0].body, requests[0].body]);
  });

  it.each([
    [500, 3],
    [400, 1],
  ])("reports a %i with its status and the server's words, after %i tries", async (status, tries) => {
    const { execute, requests } = await serve(api, (response) =>
      refuse(response, status, api.errorBody("No.")),
    );
    expect(await failureOf(execute())).toMatchObject({
      code: "provider-error",
      status,
      diagnostics: [{ message: `the provider answered ${status}: No.` }],
    });
    expect(requests).toHaveLength(tries);
  });

  it.each([
    ["a minute", "3600", {}],
    ["the time limit", "30", { timeoutSeconds: 20 }],
  ])("reports a 429 at once where the wait would pass %s", async (_, wait, settings) => {
    const { execute, requests } = await serve(api, (response) =>
      refuse(response, 429, {}, { "retry-after": wait }),
    );
    expect(await failureOf(execute({ settings }))).toMatchObject({ code: "provider-error", status: 429 });
    expect(requests).toHaveLength(1);
  });

  it("quotes only the start of a long error page", async () => {
    const { execute } = await serve(api, (response) =>
      response.writeHead(404).end("<p>Lost</p>\n".repeat(9999)),
    );
    const { message } = await failureOf(execute());
    expect(message).toContain("404: <p>Lost</p> <p>");
    expect(message.length).toBeLessThan(700);
  });

  it("reports a server that hangs up before it answers, with no status", async () => {
    const { execute } = await serve(api, (response) => response.destroy());
    const failed = await failureOf(execute());
    expect(failed).toMatchObject({
      code: "provider-error",
      message: expect.stringContaining("UND_ERR_SOCKET"),
    });
    expect(failed).not.toHaveProperty("status");
  });

  it("reports an error that the server sends in the stream", async () => {
    const { execute } = await serve(api, answering([...api.opening, api.errorBody("Overloaded")]));
    expect((await failureOf(execute())).diagnostics).toMatchObject([
      { code: "provider-error", message: "the provider failed during its reply: Overloaded" },
    ]);
  });

  it.each([
    ["an empty body", (response) => response.end()],
    ["a web page", (response) => response.end("<html></html>")],
    ["a stream that ends early", answering(api.opening)],
    [
      "a dropped stream",
      (response) => writeEvents(response, api.opening).write("\n", () => response.destroy()),
    ],
    [
      "an event that is not JSON",
      (response) => writeEvents(response, api.opening).end("event: x\ndata: {\n\n"),
    ],
  ])("takes %s for an incomplete reply, and does not ask again", async (_, respond) => {
    const { execute, requests } = await serve(api, respond);
    expect(await codeOf(execute())).toBe("reply-incomplete");
    expect(requests).toHaveLength(1);
  });

  it.each([
    ["never answers", () => undefined],
    ["stalls after its headers", (response) => writeEvents(response, api.opening)],
    ["stalls in an error's body", (response) => response.writeHead(400).write("{")],
  ])("times out on a server that %s", async (_, respond) => {
    const { execute } = await serve(api, respond);
    expect(await codeOf(execute({ settings: { timeoutSeconds: 0.3 } }))).toBe("timed-out");
  });

  it("sends nothing once cancelled", async () => {
    const { execute, requests } = await serve(api);
    expect(await codeOf(execute({ signal: AbortSignal.abort() }))).toBe("cancelled");
    expect(requests).toEqual([]);
  });

  it("hangs up when cancelled in mid-reply, and gives no more text", async () => {
    let closed: Promise<unknown> | undefined;
    const { execute } = await serve(api, (response) => {
      closed = once(writeEvents(response, api.reply(["a", "b"]).slice(0, -1)), "close");
    });
    const controller = new AbortController();
    const onText = vi.fn(() => controller.abort());
    expect(await codeOf(execute({ onText, signal: controller.signal }))).toBe("cancelled");
    await closed;
    expect(onText.mock.calls).toEqual([["a"]]);
  });

  it("can be cancelled while it waits to retry", async () => {
    const controller = new AbortController();
    const { execute, requests } = await serve(api, (response) => {
      refuse(response, 429, {}, { "retry-after": "59" });
      setTimeout(() => controller.abort(), 100);
    });
    expect(await codeOf(execute({ signal: controller.signal }))).toBe("cancelled");
    expect(requests).toHaveLength(1);
  }, 30_000);

  it("hangs up and passes the error on when onText fails", async () => {
    let closed: Promise<unknown> | undefined;
    const { execute } = await serve(
      api,
      (response) => (closed = once(writeEvents(response, api.opening), "close")),
    );
    const own = new Error("the caller's own");
    await expect(execute({ onText: () => Promise.reject(own) })).rejects.toBe(own);
    await closed;
  });
});

describe("a request that did not come from prepare", () => {
  const good = preparedFor(APIS[1]);
  it.each([
    ["nothing", undefined, "invalid-option"],
    ["a prompt", { prompt: { text: "Hi" } }, "invalid-option"],
    ["no message", { ...good, messages: [] }, "invalid-option"],
    [
      "the assistant's turn last",
      { ...good, messages: [{ role: "assistant", content: "A" }] },
      "invalid-option",
    ],
    ["a key in the profile", preparedFor(APIS[1], { apiKey: "k" }), "invalid-option"],
    ["another backend", preparedFor({ backend: "toString" }), "unknown-backend"],
  ])("is refused when it holds %s", async (_, prepared, code) => {
    expect(await codeOf(executeRequest(prepared, {}))).toBe(code);
  });

  it.each([{ onText: "print" }, { ontext() {} }, { fetch: "mock" }, { signal: true }, null])(
    "is refused with the options %o",
    async (options) => {
      expect(await codeOf(executeRequest(good, {}, options))).toBe("invalid-option");
    },
  );
});
