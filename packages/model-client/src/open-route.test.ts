import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { failureOf } from "@po-profiles/testing";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { APIS, KEY, serve } from "./calls.fixture.ts";

const openai = APIS[1];

// Every name leads to this machine, so that a request which misses the proxy goes nowhere else.
beforeEach(() => {
  const { lookup } = dns;
  vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => lookup("127.0.0.1", ...rest));
});
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

/** A model server, and a proxy that answers in its place. */
async function setUp(host = "models.test") {
  const [server, proxy] = [await serve(openai), await serve(openai)];
  const endpoint = server.origin.replace("127.0.0.1", host);
  return { server, proxy, endpoint, call: (env) => server.execute({ settings: { endpoint }, env }) };
}

/** A proxy that records each request for a tunnel, and ends the connection with this answer. */
async function tunnelProxy(answer) {
  const asked = [];
  const server = createServer((socket) =>
    socket.once("data", (bytes) => (asked.push(String(bytes)), socket.end(answer))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const env = { HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${server.address().port}`, TEAM_KEY: KEY };
  const settings = { endpoint: "https://models.test/v1", apiKeyEnv: "TEAM_KEY", timeoutSeconds: 20 };
  return { asked, failed: await failureOf((await serve(openai)).execute({ settings, env })) };
}

describe("a proxy", () => {
  it.each([
    ["HTTP_PROXY", "http://"],
    ["http_proxy", ""],
  ])("in %s carries a call over HTTP", async (name, scheme) => {
    const { server, proxy, endpoint, call } = await setUp();
    expect((await call({ [name]: proxy.origin.replace("http://", scheme) })).text).toBe("Hello");
    expect([proxy.requests.map(({ url }) => url), server.requests]).toEqual([
      [`${endpoint}/chat/completions`],
      [],
    ]);
  });

  it("in HTTPS_PROXY is asked for a tunnel, with its own password and without the key", async () => {
    const { asked, failed } = await tunnelProxy("HTTP/1.1 403 Forbidden\r\n\r\n");
    expect(asked[0]).toMatch(/^CONNECT models\.test:443 /);
    expect(asked[0]).toContain(`Basic ${btoa("me:p@ss")}`);
    expect(asked.join()).not.toContain(KEY);
    expect(failed.message).toMatch(/proxy answered 403.*check the proxy in HTTPS_PROXY/);
    expect(inspect(failed, { depth: null })).not.toMatch(/p(?:@|%40)ss/);
  });

  it("that hangs up is tried three times, and no more", async () => {
    const { asked, failed } = await tunnelProxy("");
    expect([failed.code, asked.length]).toEqual(["provider-error", 3]);
  });

  it.each([
    ["models.test", { NO_PROXY: "other.test, .test" }],
    ["models.test", { no_proxy: "*" }],
    ["127.0.0.1", {}],
    ["localhost", {}],
  ])("is not used for %s with %o", async (host, env) => {
    const { server, proxy, call } = await setUp(host);
    await call({ HTTP_PROXY: proxy.origin, ...env });
    expect([proxy.requests.length, server.requests.length]).toEqual([0, 1]);
  });

  it("is taken from the given variables alone, and only for its own protocol", async () => {
    const { server, proxy, call } = await setUp();
    vi.stubEnv("HTTP_PROXY", proxy.origin);
    await call({ HTTPS_PROXY: proxy.origin });
    expect([proxy.requests.length, server.requests.length]).toEqual([0, 1]);
  });

  it("that is no URL fails the call, without showing the value", async () => {
    const { server, call } = await setUp();
    const failed = await failureOf(call({ HTTP_PROXY: "http://me:secret@" }));
    expect(failed.message).toContain("HTTP_PROXY is not the URL of a proxy");
    expect([inspect(failed).includes("secret"), server.requests]).toEqual([false, []]);
  });
});
