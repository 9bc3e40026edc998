const LONGEST_RETRY_WAIT_MS = 60_000;

/** The `fetch` that the SDKs are given. `deadline` is when the call times out, in epoch milliseconds. */
export function guardedFetch(deadline: number): typeof fetch {
  return async (url, init) => {
    // A redirect would take the conversation, if not the key, to a place that the profile does not name.
    const response = await fetch(url, { ...init, redirect: "manual" });
    const longestWait = Math.min(LONGEST_RETRY_WAIT_MS, deadline - Date.now());
    if (response.ok || !(askedWait(response.headers) > longestWait)) return response;

    // The SDKs would sleep for as long as they are told. The server's answer now is worth more than a time-out later.
    const headers = new Headers(response.headers);
    headers.set("x-should-retry", "false");
    return new Response(response.body, { status: response.status, headers });
  };
}

/** The milliseconds that a server wants before a retry, or NaN. */
function askedWait(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  return (
    Number.parseFloat(headers.get("retry-after-ms") ?? "") ||
    Number.parseFloat(after) * 1000 ||
    Date.parse(after) - Date.now()
  );
}
