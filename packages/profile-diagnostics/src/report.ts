import type { Diagnostic } from "./diagnostic.ts";
import { asProfileError } from "./profile-error.ts";

const MAX_SUGGESTIONS = 20;

/** One thing that a stage considered, recorded by the code that decided on it. */
export interface TraceEntry {
  readonly stage: "persona" | "env" | "model" | "prefill";
  /** A `selector` names what to look for; a `candidate` defines it; a `file` is part of the winner's folder. */
  readonly kind: "selector" | "candidate" | "file";
  readonly outcome: "won" | "shadowed" | "skipped" | "failed";
  readonly name: string | null;
  /** The pass, layer or setting that it came from, in words. */
  readonly source: string;
  readonly path: string | null;
  readonly reason: string;
}

/** What one call has found so far. It outlives a failure, so that `explain` can show how far the call got. */
export class Report {
  /** Null unless the call explains itself. Stages do the extra reading that a trace needs only then. */
  readonly trace: TraceEntry[] | null;
  readonly #diagnostics = new Map<string, Diagnostic>();
  #suggestions = 0;

  constructor(options: { readonly tracing?: boolean } = {}) {
    this.trace = options.tracing ? [] : null;
  }

  get diagnostics(): readonly Diagnostic[] {
    return [...this.#diagnostics.values()];
  }

  /** Forgets all, for a call that starts again. */
  restart(): void {
    this.trace?.splice(0);
    this.#diagnostics.clear();
    this.#suggestions = 0;
  }

  /** A finding that several lookups run into is kept once. */
  add(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.#diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }

  /** Whether "did you mean" may be worked out once more. Each looks at every name, so a call gets only a few. */
  maySuggest(): boolean {
    return (this.#suggestions += 1) <= MAX_SUGGESTIONS;
  }

  /** Runs one step of a check: its failure is recorded, and the check goes on. */
  async tolerate<T>(step: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (thrown) {
      const failed = asProfileError(thrown);
      if (failed.code === "cancelled") throw failed;
      this.add(failed.diagnostics);
      return undefined;
    }
  }
}

/** What a package's front door gives: its answer, and the warnings about what it read. */
export interface Reported<T> {
  readonly value: T;
  readonly diagnostics: readonly Diagnostic[];
}
