import type { Integration, SecretReference } from "@po-profiles/profile-config";
import { cancellation, failure, type ProfileError } from "@po-profiles/profile-diagnostics";
import type { ProviderContext, ProviderFactory, SecretProvider } from "./secret-provider.ts";

interface GenerationPlan {
  readonly startTimeoutMs: number;
  readonly factory: ProviderFactory;
  readonly binding: Integration;
  readonly context: Omit<ProviderContext, "signal">;
  /** The cleanup of the last generation, which may hold a lease that this one needs. False if it hangs. */
  readonly after: Promise<boolean>;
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
  #startDeadline = 0;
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

  /**
   * Disposes the provider exactly once, a turn from now, and settles when that is done. A factory that is still running is awaited
   * until its time is up. A provider that it hands over later is disposed too.
   */
  dispose(): Promise<void> {
    return (this.#disposal ??= this.#dispose(this.#made));
  }

  async #dispose(made: Promise<SecretProvider> | undefined): Promise<void> {
    if (!made) return;
    const disposed = Promise.allSettled([made.then((provider) => provider.dispose())]);
    if (await waitAtMost(made, this.#startDeadline - Date.now())) await disposed;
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
    const { factory, binding, context, after, startTimeoutMs } = this.#plan;
    const { signal } = this.#controller;
    const isClear = await after;
    if (signal.aborted) return;
    if (!isClear) {
      this.#failure = "was not started, because the last one has not finished its cleanup";
      return;
    }
    this.#startDeadline = Date.now() + startTimeoutMs;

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
    this.abort();
    void this.dispose();
  }
}

function isProvider(made: Partial<SecretProvider> | undefined): boolean {
  return typeof made?.resolveSecret === "function" && typeof made.dispose === "function";
}

/** Whether the work settled, either way, before the time was up. It leaves no timer behind. */
export async function waitAtMost(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeUp = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, milliseconds), false);
  });
  const isInTime = await Promise.race([Promise.allSettled([work]).then(() => true), timeUp]);
  clearTimeout(timer);
  return isInTime;
}

function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    else signal.addEventListener("abort", () => resolve(undefined), { once: true });
  });
}
