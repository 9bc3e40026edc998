import { type Environment, variable } from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Dispatcher, RequestInit as ProxiedInit } from "undici";
import type { Fetch } from "./reply.ts";

// `URL` has put each address in its one spelling. An unspecified address also means this machine.
const THIS_MACHINE = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

/** The way to a server, for one call. */
export interface Route {
  readonly fetch: Fetch;
  /** The variable that names a proxy, if one may be on the way. */
  readonly proxyVariable?: string;
}

/** Straight to the server, or through the proxy that the environment names. It lasts until `signal` is aborted. */
export async function openRoute(url: URL, env: Environment, signal: AbortSignal): Promise<Route> {
  const setting = (name: string): { name: string; value: string } | undefined =>
    [name.toLowerCase(), name]
      .map((spelling) => ({ name: spelling, value: variable(env, spelling)?.trim() ?? "" }))
      .find(({ value }) => value !== "");
  const proxy = setting(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  if (!proxy || THIS_MACHINE.test(url.hostname)) return { fetch };

  // Node's own `fetch` holds another version of undici, whose agents need not fit this one's.
  const undici = await import("undici");
  signal.throwIfAborted();
  const uri = proxy.value.includes("://") ? proxy.value : `http://${proxy.value}`;
  let dispatcher: Dispatcher;
  try {
    // Each option that is left out would be read from the process's environment.
    const proxies = { httpProxy: uri, httpsProxy: "", noProxy: setting("NO_PROXY")?.value ?? "" };
    // Many proxies open tunnels to port 443 alone, so plain HTTP goes without one.
    dispatcher = new undici.EnvHttpProxyAgent({
      ...proxies,
      proxyTunnel: false,
      clientFactory: (origin, options) => failingOnHangUp(new undici.Pool(origin, options)),
    });
  } catch {
    // The value may hold a password, and undici's error holds the value.
    throw failure("provider-error", {
      message: `${proxy.name} is not the URL of a proxy`,
      hint: "write it as http://HOST:PORT, or unset it",
    });
  }
  signal.addEventListener("abort", () => void dispatcher.destroy());
  return {
    fetch: (target, init) =>
      undici.fetch(target, { ...(init as ProxiedInit), dispatcher }) as Promise<Response>,
    proxyVariable: proxy.name,
  };
}

/** undici asks again at once, and without end, if a proxy hangs up on the request for a tunnel. Under this code it does not. */
function failingOnHangUp(proxy: Dispatcher): Dispatcher {
  const connect = proxy.connect.bind(proxy);
  return Object.assign(proxy, {
    connect: (options: Dispatcher.ConnectOptions) =>
      connect(options).catch((thrown: NodeJS.ErrnoException) => {
        throw thrown.code === "UND_ERR_SOCKET" ? Object.assign(thrown, { code: "ECONNRESET" }) : thrown;
      }),
  });
}
