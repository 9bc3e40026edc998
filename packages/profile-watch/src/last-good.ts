import type { Keep } from "@po-profiles/profile-config";
import { type Diagnostic, error, Fault, type Problem, ProfileError } from "@po-profiles/profile-diagnostics";

/** The value of each file at one load, so that the next load can fall back on it. */
export class LastGood {
  readonly #values = new Map<string, unknown>();
  readonly #stale = new Map<string, Diagnostic>();
  readonly #isUnfit: ((key: string) => Problem | undefined) | undefined;
  #earlier: ReadonlyMap<string, unknown>;

  /** `isUnfit` says what is wrong with a file that parses. */
  constructor(earlier: LastGood | undefined, isUnfit?: (key: string) => Problem | undefined) {
    this.#isUnfit = isUnfit;
    this.#earlier = earlier ? earlier.#values : new Map();
  }

  /** Why each file that stands in its last good state does so. */
  get stale(): Diagnostic[] {
    return [...this.#stale.values()];
  }

  /** Only content that is at fault falls back. A file that is gone, closed to us or escaping has no value. */
  readonly keep: Keep = <T>(key: string, parse: () => T, doubt?: (value: T) => Problem | undefined): T => {
    const hasEarlier = this.#earlier.has(key);
    let cause: Problem;
    try {
      const value = parse();
      const problem = doubt?.(value) ?? (hasEarlier ? this.#isUnfit?.(key) : undefined);
      if (!problem) this.#values.set(key, value);
      if (!problem || !hasEarlier) return value;
      cause = problem;
    } catch (thrown) {
      const isContent =
        thrown instanceof Fault && (thrown.reason === "invalid" || thrown.reason === "too-large");
      const problem = isContent ? thrown : thrown instanceof ProfileError ? thrown.diagnostics[0] : undefined;
      if (!problem || !hasEarlier) throw thrown;
      cause = problem;
    }
    this.#stale.set(
      cause.file ?? key,
      error("kept-last-good", {
        ...cause,
        file: cause.file ?? key,
        message: `${cause.message}; its last good version stays in use`,
      }),
    );
    this.#values.set(key, this.#earlier.get(key));
    return this.#earlier.get(key) as T;
  };

  /** Lets go of the earlier load, once this one is complete. */
  finish(): void {
    this.#earlier = new Map();
  }
}
