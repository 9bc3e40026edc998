import type { Problem } from "@po-profiles/profile-diagnostics";

/**
 * Why a folder gives no persona. The kind decides what discovery does: an `unreadable` candidate (one that
 * escapes, too) is passed over, and a `broken` one keeps its place.
 */
export class PersonaFault extends Error {
  readonly kind: "unreadable" | "broken";
  readonly problem: Problem;

  constructor(kind: PersonaFault["kind"], problem: Problem) {
    super(problem.message);
    this.kind = kind;
    this.problem = problem;
  }
}

/** The result of a step that reads a persona, or its fault. */
export function orFault<T>(step: () => T): T | PersonaFault {
  try {
    return step();
  } catch (thrown) {
    if (thrown instanceof PersonaFault) return thrown;
    throw thrown;
  }
}
