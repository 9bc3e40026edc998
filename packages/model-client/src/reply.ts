import type { Diagnostic } from "@po-profiles/profile-diagnostics";

/** `length` is a reply that ran into a token limit, and `refusal` one that the model or a filter declined. */
export type FinishReason = "stop" | "length" | "refusal" | "other";

export interface Usage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  /** Reasoning included. */
  readonly outputTokens: number;
}

export interface Reply {
  readonly text: string;
  /** Null where the server reports none. */
  readonly usage: Usage | null;
  readonly finishReason: FinishReason;
  /** Present only where there is a warning about the call, such as `prompt-truncated`. */
  readonly diagnostics?: readonly Diagnostic[];
}

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface ExecuteOptions {
  /** Given each piece of the reply as it arrives. A promise is awaited, and an error ends the call with that error. */
  readonly onText?: ((text: string) => unknown) | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Sends each request in place of the global `fetch`. The proxy variables are then not read. */
  readonly fetch?: Fetch | undefined;
}
