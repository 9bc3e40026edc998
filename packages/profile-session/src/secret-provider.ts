import type { Integration, SecretReference } from "@po-profiles/profile-config";

export interface ProviderContext {
  readonly profileName: string;
  /** Grows with each provider that the session starts. */
  readonly generation: number;
  /** Aborted when this generation ends, before `dispose` is called. */
  readonly signal: AbortSignal;
}

export interface SecretProvider {
  resolveSecret(reference: SecretReference, signal: AbortSignal): string | Promise<string>;
  dispose(): unknown;
}

/** Starts a provider for one persona's binding. It must not resolve secrets through the session. */
export type ProviderFactory = (
  binding: Integration,
  context: ProviderContext,
) => SecretProvider | Promise<SecretProvider>;

export interface SecretRequest {
  /** The real origin of the target frame, as the browser reports it. Never one that a tool or a model supplied. */
  readonly origin: string;
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderTimeouts {
  /** How long a factory may take before the provider counts as failed. Default: 30,000. */
  readonly startTimeoutMs?: number | undefined;
  /** How long `dispose` may take. Past that it is an error, and no other provider starts. Default: 30,000. */
  readonly cleanupTimeoutMs?: number | undefined;
}
