/// <reference lib="esnext.disposable" preserve="true" />
import type { ProviderFactory, ProviderTimeouts, SecretRequest } from "./secret-provider.ts";
import type { MutableEnvironment } from "./session-environment.ts";
import type { VoiceCapability } from "./voice-handoff.ts";

export interface SessionOptions extends ProviderTimeouts {
  /** The environment to change, such as `process.env`. `close` puts it back. Default: a private copy. */
  readonly env?: MutableEnvironment | undefined;
}

/** A resolution that is in use: its environment, its persona file and its secrets. */
export interface SessionOf<Resolution> {
  readonly current: Resolution;
  /** The environment to start processes with. */
  readonly env: MutableEnvironment;
  /** A private file with the persona's text. Null while there is no persona. */
  readonly personaFile: string | null;
  readonly voice: VoiceCapability<Resolution>;
  /** Switches run one at a time. One that fails to resolve changes nothing. */
  switchTo(name: string | null): Promise<Resolution>;
  /** Attaches the session's one secret provider. The result detaches it, and settles once it is cleaned up. */
  attachProvider(name: string, factory: ProviderFactory): () => Promise<void>;
  /** Rejects if the persona's provider is missing or has failed. Await it at start-up and before each turn. */
  ready(): Promise<void>;
  resolveSecret(alias: string, request: SecretRequest): Promise<string>;
  /** Secrets stop at once. It settles when the provider is cleaned up, and rejects if that hangs. */
  close(): Promise<void>;
  /** The same as `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
}
