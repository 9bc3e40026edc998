import {
  type Environment,
  inheritedProfile,
  variableNames,
  type VariableNames,
} from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";
import { planEnvironment } from "./plan-environment.ts";
import { RunFolder } from "./run-folder.ts";
import { SecretBroker } from "./secret-broker.ts";
import type { SessionOptions } from "./session.ts";
import { type MutableEnvironment, SessionEnvironment } from "./session-environment.ts";

export interface WithPersona {
  readonly persona: Persona | null;
}

/** What a session needs of the runtime that opens it. */
export interface SessionSource<Resolution extends WithPersona> {
  readonly appName: string;
  readonly env: Environment;
  /** Undefined leaves the choice of persona to the usual selection. */
  readonly resolve: (profile: string | null | undefined, signal?: AbortSignal) => Promise<Resolution>;
  readonly listPersonas: () => Promise<readonly Persona[]>;
}

/** Owns the order of every transition: opening, switching and closing. */
export class Coordinator<Resolution extends WithPersona> {
  readonly env: MutableEnvironment;
  readonly broker: SecretBroker;
  readonly #source: SessionSource<Resolution>;
  readonly #names: VariableNames;
  readonly #environment: SessionEnvironment;
  readonly #folder: RunFolder;
  readonly #lifetime = new AbortController();
  #current: Resolution;
  #queue: Promise<unknown> = Promise.resolve();
  #commitFailure: unknown;
  #closing: Promise<boolean> | undefined;

  constructor(
    source: SessionSource<Resolution>,
    options: SessionOptions,
    first: Resolution,
    requested: string | null | undefined,
  ) {
    this.#source = source;
    this.#names = variableNames(source.appName);
    this.env = options.env ?? { ...source.env };
    this.broker = new SecretBroker(options);
    this.#environment = new SessionEnvironment(this.env);
    this.#folder = new RunFolder(source.appName);
    this.#current = first;
    try {
      void this.#commit(first, requested === null || inheritedProfile(source.env, this.#names) === null);
    } catch (thrown) {
      this.#folder.remove();
      throw thrown;
    }
  }

  get current(): Resolution {
    return this.#current;
  }

  get personaFile(): string | null {
    return this.#current.persona && !this.isClosed ? this.#folder.personaFile : null;
  }

  get isClosed(): boolean {
    return this.#lifetime.signal.aborted;
  }

  assertOpen(): void {
    if (this.isClosed) throw sessionClosed();
  }

  switchTo(name: string | null): Promise<Resolution> {
    const done = this.#queue.then(async () => {
      this.assertOpen();
      const next = await this.#source.resolve(name, this.#lifetime.signal).finally(() => this.assertOpen());
      await this.#commit(next, name === null);
      return next;
    });
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  async ready(): Promise<void> {
    // The answer is about the session as it is now, so whatever is queued or started meanwhile is awaited too.
    let queue: Promise<unknown>;
    let starting: Promise<void> | undefined;
    do {
      await (queue = this.#queue);
      await (starting = this.broker.starting);
    } while (queue !== this.#queue || starting !== this.broker.starting);
    this.assertOpen();
    const fault = this.#commitFailure ?? this.broker.unavailable;
    if (fault) throw fault;
  }

  /** It does not queue: secrets stop at once, and a switch that is still resolving never commits. */
  async close(): Promise<void> {
    if (!this.isClosed) {
      this.#lifetime.abort();
      this.#closing = this.broker.bind(null);
      this.#folder.remove();
      this.#environment.restore();
    }
    this.broker.assertCleanedUp((await this.#closing) ?? true);
  }

  /** Writes the new file aside, stops the old secrets, and swaps all at once. Only then do the providers change. */
  #commit(next: Resolution, isExplicitNone: boolean): Promise<boolean> {
    const { persona } = next;
    this.assertOpen();
    let isStaged = false;
    try {
      this.#folder.setPersona(persona?.text ?? null, () => {
        isStaged = true;
        this.broker.abort();
        // An abort listener may have closed the session.
        this.assertOpen();
      });
    } catch (thrown) {
      if (isStaged) {
        this.#commitFailure = thrown;
        void this.broker.bind(null);
      }
      throw thrown;
    }
    this.#commitFailure = undefined;
    this.#current = next;
    this.#environment.apply(
      planEnvironment(this.env, this.#names, { persona, personaFile: this.personaFile, isExplicitNone }),
    );
    return this.broker.bind(persona);
  }
}

export function sessionClosed(): Error {
  return failure("session-closed", { message: "the session is closed", hint: "open a new one" });
}
