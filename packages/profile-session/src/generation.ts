import type { Integration, SecretReference } from "@po-profiles/profile-config";
import { cancellation, failure, type ProfileError } from "@po-profiles/profile-diagnostics";
import type {
  ProviderContext,
  ProviderFactory,
  ProviderTimeouts,
  SecretProvider,
} from "./secret-provider.ts";
import { waitAtMost } from "./wait-at-most.ts";

export interface GenerationPlan extends ProviderTimeouts {
  readonly factory: ProviderFactory;
  readonly binding: Integration;
  readonly context: Omit<ProviderContext, "signal">;
  /** The cleanup of the last generation, which may hold a lease that this one needs. */
  readonly after: Promise<void>;
}

/**
 * The life of one provider for one persona. A provider's own errors are never passed on, not even as a
 * `cause`: they may quote the secret.
 */
export class Generation {
  /** Settles, and never rejects, once the provider is ready, has failed or is no longer wanted. */
  readonly settled: Promise<void>;
  readonly #plan: GenerationPlan;
  readonly #controller = new AbortController();
  readonly #requests = new Set<AbortController>();
  #made: Promise<SecretProvider> | undefined;
  #provider: SecretProvider | undefined;
  #failure: string | undefined;
  #disposal: Promise<void> | undefined;

  constructor(plan: GenerationPlan) {
    this.#plan = plan;
    this.settled = this.#start();
  }

  /** Why secrets cannot be resolved now, or null if they can. */
  get unavailable(): ProfileError | null {
    if (this.#provider && !this.#controller.signal.aborted) return null;
    const message = `the secret provider of persona "${this.#plan.context.profileName}" ${this.#failure ?? "is not ready yet"}`;
    if (this.#failure === undefined)
      return failure("secret-denied", { message, hint: "await ready() first, and not from the factory" });
    return failure("secret-provider-failed", {
      message,
      hint: "see the provider's own log; switching to the persona starts it again",
    });
  }

  /** From here on no secret of this generation is delivered, however late its provider answers. */
  abort(): void {
    this.#controller.abort();
    for (const request of this.#requests) request.abort();
  }

  /** Disposes the provider exactly once, even one that the factory hands over after we have stopped waiting. */
  dispose(): Promise<void> {
    this.abort();
    const { cleanupTimeoutMs = 2000 } = this.#plan;
    return (this.#disposal ??= this.#made
      ? waitAtMost(
          this.#made.then((provider) => provider.dispose()),
          cleanupTimeoutMs,
        )
      : Promise.resolve());
  }

  async resolveSecret(
    alias: string,
    reference: SecretReference,
    signal: AbortSignal | undefined,
  ): Promise<string> {
    if (signal && !(signal instanceof AbortSignal))
      throw failure("invalid-option", { message: "signal must be an AbortSignal" });
    if (signal?.aborted) throw cancellation();
    const request = new AbortController();
    const abort = (): void => request.abort();
    signal?.addEventListener("abort", abort);
    this.#requests.add(request);
    try {
      const asked = (async () => this.#provider?.resolveSecret(reference, request.signal))();
      const value = await Promise.race([asked.catch(() => undefined), whenAborted(request.signal)]);
      if (request.signal.aborted) throw cancellation();
      if (typeof value === "string") return value;
      throw failure("secret-failed", {
        message: `the provider gave no value for the secret ${alias}`,
        hint: "check the credential that the alias names",
      });
    } finally {
      this.#requests.delete(request);
      signal?.removeEventListener("abort", abort);
    }
  }

  async #start(): Promise<void> {
    const { factory, binding, context, after, startTimeoutMs = 30_000 } = this.#plan;
    const { signal } = this.#controller;
    await after;
    if (signal.aborted) return;

    // The factory runs a turn later, so that whatever it calls finds `#made` set.
    this.#made = Promise.resolve().then(() => factory(binding, Object.freeze({ ...context, signal })));
    let outcome: SecretProvider | string = `did not start within ${startTimeoutMs} ms`;
    const noted = this.#made.then(
      (provider) => (outcome = isProvider(provider) ? provider : "has no resolveSecret and dispose"),
      () => (outcome = "failed to start"),
    );
    await waitAtMost(Promise.race([noted, whenAborted(signal)]), startTimeoutMs);
    if (signal.aborted) return;
    if (typeof outcome !== "string") {
      this.#provider = outcome;
      return;
    }
    this.#failure = outcome;
    void this.dispose();
  }
}

function isProvider(made: Partial<SecretProvider> | undefined): boolean {
  return typeof made?.resolveSecret === "function" && typeof made.dispose === "function";
}

function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    else signal.addEventListener("abort", () => resolve(undefined), { once: true });
  });
}
