import { spellingIn, variable, variableKey } from "@po-profiles/profile-config";
import type { EnvironmentChanges } from "./plan-environment.ts";

export type MutableEnvironment = Record<string, string | undefined>;

interface Written {
  /** As the environment spelled it. */
  readonly name: string;
  original: string | undefined;
  /** When the original was taken, counted in writes. */
  readonly since: number;
  readonly latest: string | undefined;
}

let writes = 0;
// Sessions that write to one environment may close in any order.
const sharers = new WeakMap<MutableEnvironment, Set<SessionEnvironment>>();

/** Writes planned changes into an environment, and can take them all back. */
export class SessionEnvironment {
  readonly #env: MutableEnvironment;
  readonly #written = new Map<string, Written>();

  constructor(env: MutableEnvironment) {
    this.#env = env;
    sharers.set(env, (sharers.get(env) ?? new Set<SessionEnvironment>()).add(this));
  }

  apply(changes: EnvironmentChanges): void {
    for (const [name, latest] of changes) {
      const current = variable(this.#env, name);
      const earlier = this.#written.get(variableKey(name));
      // A value that somebody else wrote meanwhile is the one to go back to.
      const before =
        earlier && earlier.latest === current
          ? earlier
          : { name: spellingIn(this.#env, name), original: current, since: (writes += 1) };
      this.#written.set(variableKey(name), { ...before, latest });
      this.#write(name, latest);
    }
  }

  /** Puts back each variable that still has the value that we gave it. */
  restore(): void {
    sharers.get(this.#env)?.delete(this);
    for (const [key, { name, original, since, latest }] of this.#written) {
      // A session that wrote over our value must not bring it back when it closes.
      const heirs = [...(sharers.get(this.#env) ?? [])].flatMap((other) => other.#written.get(key) ?? []);
      const heir = heirs.find((written) => written.since > since && written.original === latest);
      if (heir) heir.original = original;
      else if (variable(this.#env, name) === latest) this.#write(name, original);
    }
    this.#written.clear();
  }

  #write(name: string, value: string | undefined): void {
    const own = spellingIn(this.#env, name);
    if (value === undefined) delete this.#env[own];
    // Plain assignment would lose a variable named `__proto__`.
    else
      Object.defineProperty(this.#env, own, { value, writable: true, enumerable: true, configurable: true });
  }
}
