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
}

export interface ExecuteOptions {
  /** Given each piece of the reply as it arrives. A promise is awaited, and an error ends the call with that error. */
  readonly onText?: (text: string) => unknown;
  readonly signal?: AbortSignal;
}
