import { didYouMean, failure, type ProfileError } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";
import { Generation, waitAtMost } from "./generation.ts";
import type { ProviderFactory, ProviderTimeouts, SecretRequest } from "./secret-provider.ts";

interface Attachment {
  readonly name: string;
  readonly factory: ProviderFactory;
}

/** Pairs the current persona's binding with the one attached provider, and guards each secret's origin. */
export class SecretBroker {
  readonly #startTimeoutMs: number;
  readonly #cleanupTimeoutMs: number;
  #persona: Persona | null = null;
  #attachment: Attachment | null = null;
  #generation: Generation | null = null;
  #count = 0;
  /** The providers that have ended, and whose `dispose` has not finished. */
  readonly #disposals = new Set<Promise<void>>();
  /** Settles when none is left, or with false when that takes too long. */
  #cleanup: Promise<boolean> = Promise.resolve(true);
  #isOverdue = false;

  constructor({ startTimeoutMs = 30_000, cleanupTimeoutMs = 30_000 }: ProviderTimeouts) {
    this.#startTimeoutMs = startTimeoutMs;
    this.#cleanupTimeoutMs = cleanupTimeoutMs;
  }

  attach(name: string, factory: ProviderFactory): () => Promise<void> {
    if (this.#attachment) {
      const message = `the provider "${this.#attachment.name}" is attached already, and a session takes exactly one`;
      throw failure("secret-provider-conflict", { message, hint: "await its cleanup first" });
    }
    const attachment = { name, factory };
    this.#attachment = attachment;
    void this.#renew();
    return async () => {
      if (this.#attachment === attachment) {
        this.#attachment = null;
        void this.#renew();
      }
      this.assertCleanedUp(await this.#cleanup);
    };
  }

  assertCleanedUp(isCleanedUp: boolean): void {
    if (isCleanedUp) return;
    throw failure("secret-provider-failed", {
      message: `a secret provider has not finished its cleanup within ${this.#cleanupTimeoutMs} ms`,
      hint: "make its dispose return, or raise cleanupTimeoutMs",
    });
  }

  abort(): void {
    this.#generation?.abort();
  }

  /** Ends the current generation and starts the persona's. Says whether the old provider was cleaned up in time. */
  bind(persona: Persona | null): Promise<boolean> {
    this.#persona = persona;
    return this.#renew();
  }

  /** Settles once the current generation's provider is ready, has failed or is no longer wanted. */
  get starting(): Promise<void> | undefined {
    return this.#generation?.settled;
  }

  /** Why the persona's provider cannot be used now. Null if it can, or if the persona has none. */
  get unavailable(): ProfileError | null {
    if (!this.#persona?.integration) return null;
    return this.#generation ? this.#generation.unavailable : missingProvider(this.#persona);
  }

  /** It is not `async`, or a switch could slip in between the last check of the secret and its delivery. */
  resolveSecret(alias: string, request: SecretRequest | undefined): Promise<string> {
    const secrets = this.#persona?.integration?.secrets ?? {};
    const reference = Object.hasOwn(secrets, alias) ? secrets[alias] : undefined;
    // Neither an unknown alias nor a refused origin is repeated: a caller may have put anything there.
    const deny = (message: string, hint: string): Promise<never> =>
      Promise.reject(failure("secret-denied", { message, hint }));
    if (!reference) {
      return deny(
        "the current persona has no such secret",
        didYouMean(String(alias), Object.keys(secrets)) ?? "declare it under integration.secrets",
      );
    }
    if (!request || !reference.allowedOrigins.includes(request.origin)) {
      return deny(
        `the secret ${alias} is not allowed at this origin`,
        "pass the target frame's origin, which must equal one of allowedOrigins",
      );
    }
    const { unavailable } = this;
    return unavailable || !this.#generation
      ? Promise.reject(unavailable)
      : this.#generation.resolveSecret(alias, reference, request.signal);
  }

  #renew(): Promise<boolean> {
    const ended = this.#generation;
    this.#generation = null;
    if (ended) {
      const disposal = ended.dispose().then(() => void this.#disposals.delete(disposal));
      // Noted first, since a listener of the abort may attach the next provider.
      this.#disposals.add(disposal);
      ended.abort();
    }
    this.#cleanup = this.#awaitDisposals();

    const binding = this.#persona?.integration;
    // An abort listener may have attached a provider, and so started a generation, already.
    if (this.#persona && binding && this.#attachment?.name === binding.provider) {
      this.#generation ??= new Generation({
        startTimeoutMs: this.#startTimeoutMs,
        factory: this.#attachment.factory,
        binding,
        context: { profileName: this.#persona.name, generation: (this.#count += 1) },
        after: this.#cleanup,
      });
    }
    return this.#cleanup;
  }

  async #awaitDisposals(): Promise<boolean> {
    const pending = [...this.#disposals];
    // One that has had its time is not waited for again.
    const limit = this.#isOverdue ? 0 : this.#cleanupTimeoutMs;
    const isDone = pending.length === 0 || (await waitAtMost(Promise.all(pending), limit));
    this.#isOverdue = !isDone;
    if (!isDone) void Promise.all(pending).then(() => (this.#isOverdue = false));
    return isDone;
  }
}

function missingProvider({ name, integration }: Persona): ProfileError {
  return failure("secret-provider-missing", {
    message: `persona "${name}" needs the secret provider "${integration?.provider}", and none of that name is attached`,
    hint: "run it in a host that attaches that provider, or choose another persona",
  });
}

/** For a host that can attach no provider: it must not run a persona that is bound to one. */
export function refuseIntegration(persona: Persona | null): void {
  if (persona?.integration) throw missingProvider(persona);
}
