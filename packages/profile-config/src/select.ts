import type { Place, Report, TraceEntry } from "@po-profiles/profile-diagnostics";
import type { ScopeName } from "./scope-rules.ts";

/** A setting that may name something. `undefined` leaves the choice to the next one; `null` chooses none. */
export interface Selector {
  readonly name: string | null | undefined;
  readonly source: string;
  /** Set where the name is a file's value, which no message may quote. */
  readonly place?: Place;
  /** What to do if the name is not found, where this setting has a remedy of its own. */
  readonly remedy?: string;
  /** Set where a persona gives the name: whose word it is. */
  readonly scope?: ScopeName;
}

/** The first selector that is set. The trace gets it, and those that it shadows. */
export function select<T extends Selector>(
  stage: TraceEntry["stage"],
  selectors: readonly T[],
  report: Report,
): T | undefined {
  const given = selectors.filter(({ name }) => name !== undefined);
  const [winner] = given;
  for (const selector of given) {
    report.trace?.push({
      stage,
      kind: "selector",
      outcome: selector === winner ? "won" : "shadowed",
      name: selector.name ?? null,
      source: selector.source,
      path: selector.place?.file ?? null,
      reason: selector === winner ? "the first setting that is set" : `${winner?.source} comes first`,
    });
  }
  return winner;
}
