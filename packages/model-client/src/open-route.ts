import { type Environment, spellingIn, variable } from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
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
      .map((spelling) => ({ name: spellingIn(env, spelling), value: variable(env, spelling)?.trim() ?? "" }))
      .find(({ value }) => value !== "");
  const proxy = setting(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  if (!proxy || THIS_MACHINE.test(url.hostname)) return { fetch };

  const { proxyFetch } = await import("./proxy-fetch.ts");
  const address = proxy.value.includes("://") ? proxy.value : `http://${proxy.value}`;
  try {
    return {
      fetch: proxyFetch(address, setting("NO_PROXY")?.value ?? "", signal),
      proxyVariable: proxy.name,
    };
  } catch {
    // The value may hold a password, and undici's error holds the value.
    throw failure("provider-error", {
      message: `${proxy.name} is not the URL of a proxy`,
      hint: "write it as http://HOST:PORT, or unset it",
    });
  }
}
