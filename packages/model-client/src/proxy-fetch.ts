// Node's own `fetch` holds another version of undici, whose agents need not fit this one's.
import { type Dispatcher, EnvHttpProxyAgent, fetch, Pool, type RequestInit } from "undici";
import type { Fetch } from "./reply.ts";

/** A `fetch` through the proxy, but for the hosts that `noProxy` lists. Its connections last until `signal` is aborted. */
export function proxyFetch(proxy: string, noProxy: string, signal: AbortSignal): Fetch {
  const dispatcher = new EnvHttpProxyAgent({
    // Each of these three that is left out would be read from the process's environment.
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy,
    // Many proxies open tunnels to port 443 alone, so plain HTTP goes without one.
    proxyTunnel: false,
    clientFactory: (origin, options) => failingOnHangUp(new Pool(origin, options)),
  });
  signal.addEventListener("abort", () => void dispatcher.destroy());
  return (url, init) => fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<Response>;
}

/** If a proxy hangs up on the request for a tunnel, undici asks again without end. Under another code it gives up. */
function failingOnHangUp(proxy: Dispatcher): Dispatcher {
  const connect = proxy.connect.bind(proxy);
  return Object.assign(proxy, {
    connect: (options: Dispatcher.ConnectOptions) =>
      connect(options).catch((thrown: NodeJS.ErrnoException) => {
        throw thrown.code === "UND_ERR_SOCKET" ? Object.assign(thrown, { code: "ECONNRESET" }) : thrown;
      }),
  });
}
