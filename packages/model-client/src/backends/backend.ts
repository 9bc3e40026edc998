import type { Reply } from "../reply.ts";
import type { PreparedRequest } from "../request.ts";

/** Where one call goes, and as whom. A backend takes nothing from anywhere else. */
export interface Connection {
  readonly baseURL: string;
  /** Null sends no credential. */
  readonly key: string | null;
  /** Headers that choose an account at the vendor. */
  readonly accountHeaders: Readonly<Record<string, string>>;
  readonly fetch: typeof fetch;
  readonly timeout: number;
  readonly signal: AbortSignal;
}

/** A piece of text, or the latest word on the rest. A `finishReason` says that the text is whole. */
export type ReplyPart = Partial<Reply>;

/** An SDK's error, where it is the server's own refusal or the SDK's time-out. */
export type SdkFault =
  | { readonly kind: "refused"; readonly status: number | undefined; readonly message: string }
  | { readonly kind: "timed-out" };

/** One API, through its vendor's SDK. */
export interface BackendClient {
  /** Resolves once the server has accepted the request. */
  send(request: PreparedRequest, connection: Connection): Promise<AsyncIterable<ReplyPart>>;
  faultOf(thrown: unknown): SdkFault | null;
}

/** Client options that both SDKs take. Each one that is left out would be read from the process's environment. */
export function clientOptions({ baseURL, key, fetch, timeout }: Connection): Pick<
  Connection,
  "baseURL" | "fetch" | "timeout"
> & {
  readonly apiKey: string;
  readonly logLevel: "off";
} {
  // Given no key, an SDK refuses to start or searches for one. `requestOptions` keeps this one from being sent.
  return { baseURL, apiKey: key ?? "none", fetch, timeout, logLevel: "off" };
}

export function requestOptions({ key, accountHeaders, signal }: Connection): {
  readonly headers: Record<string, string | null>;
  readonly signal: AbortSignal;
} {
  return { headers: { ...accountHeaders, ...(key === null && { Authorization: null }) }, signal };
}
