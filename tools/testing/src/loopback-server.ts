import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

export interface SeenRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export type Responder = (response: ServerResponse, request: SeenRequest, index: number) => unknown;

export interface LoopbackServer {
  /** Such as `http://127.0.0.1:40123`. */
  readonly origin: string;
  readonly requests: readonly SeenRequest[];
}

/** An HTTP server on loopback that records what arrives, and ends with the test. It waits for a `port` that is taken. */
export async function loopbackServer(respond: Responder, port = 0): Promise<LoopbackServer> {
  const requests: SeenRequest[] = [];
  const server = createServer((incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    text(incoming).then(
      (body) => {
        const request = { method, url, headers, body };
        return respond(response, request, requests.push(request) - 1);
      },
      () => response.destroy(),
    );
  });
  await vi.waitFor(() => once(server.listen(port, "127.0.0.1"), "listening"), 60_000);
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
