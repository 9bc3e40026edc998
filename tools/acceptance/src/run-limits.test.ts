import { join } from "node:path";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { BUILT, loopbackServer, runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";

/** A host with a small heap, which makes one call and prints how it ended. */
async function host(respond, more = "") {
  const { origin, requests } = await loopbackServer(respond);
  const program = `
    import { createProfileRuntime } from ${JSON.stringify(pathToFileURL(join(BUILT, "index.js")))};
    const profiles = [{ id: "m", backend: "openai", model: "m", endpoint: "${origin}" }];
    const controller = new AbortController();
    ${more}
    await createProfileRuntime({ home: null, models: { profiles } })
      .run({ modelProfile: "m", prompt: { text: "Hi" }, signal: controller.signal, onText() {} })
      .catch((error) => console.log(error.code, error.message.slice(0, 100)));
    console.log(process.getActiveResourcesInfo().includes("Timeout") ? "a timer is left" : "done");`;
  const ended = await runProcess([
    process.execPath,
    "--max-old-space-size=256",
    "--input-type=module",
    "-e",
    program,
  ]);
  return { ...ended, requests };
}

const endless = (status, piece) => (response) => {
  const block = Buffer.from(piece.repeat(Math.ceil(65_536 / piece.length)));
  new Readable({
    read() {
      this.push(block);
    },
  }).pipe(response.writeHead(status));
};
const event = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;

describe("a host with a 256 MB heap", () => {
  it.each([
    [
      "an error body that never ends",
      endless(500, "Oops "),
      "provider-error the provider answered 500: Oops",
    ],
    ["an error body that stalls", (response) => response.writeHead(500).write("Oops"), "answered 500: Oops"],
    [
      "an error body of 10 MB",
      (response) => response.writeHead(400).end("x ".repeat(5e6)),
      "answered 400: x x",
    ],
    ["endless small events", endless(200, event("a")), "limit of 500,000 events"],
    ["endless large events", endless(200, event("é✓".repeat(5000))), "limit of 16,000,000 characters"],
    ["endless comments", endless(200, `: ${"-".repeat(1000)}\n`), "limit of 128,000,000 characters"],
    ["an endless web page", endless(200, "<p>\n"), "holds no streamed reply"],
    ["one event of 20 MB", (response) => response.end(event("a".repeat(2e7))), "characters in an event"],
  ])("gets a clear error for %s", async (_, respond, words) => {
    const { status, stdout, requests } = await host(respond);
    expect({ status, stdout, tries: requests.length }).toEqual({
      status: 0,
      stdout: expect.stringContaining(words),
      tries: 1,
    });
  });
});

it("leaves nothing that keeps a host alive once it aborts during Retry-After", async () => {
  const abortSoon = `const real = fetch;
    globalThis.fetch = (...args) => real(...args).finally(() => setTimeout(() => controller.abort(), 100));`;
  const { stdout } = await host(
    (response) => response.writeHead(429, { "retry-after": "50" }).end(),
    abortSoon,
  );
  expect(stdout).toBe("cancelled the call was cancelled\ndone\n");
});
