import { attempt, Fault, type FaultReason, type Problem } from "@po-profiles/profile-diagnostics";
import {
  type Failed,
  type ProfileDiagnosticCategory,
  type ProfileDiagnosticCode,
  WORDING,
} from "./diagnostic.ts";

/** A failed check. It has two faces: the format's path-free diagnostic, and a problem that names its file. */
export class ExampleFault extends Error {
  readonly category: ProfileDiagnosticCategory;
  readonly code: ProfileDiagnosticCode;
  readonly problem: Problem;
  profileId: string | null = null;
  candidateOrdinal: number | null = null;

  constructor(
    category: ProfileDiagnosticCategory,
    code: ProfileDiagnosticCode,
    detail: Partial<Problem> = {},
  ) {
    super(`${category}/${code}`);
    const [message, hint] = WORDING[code];
    this.category = category;
    this.code = code;
    this.problem = {
      ...detail,
      message: `${detail.message ?? message} (${this.message})`,
      hint: detail.hint ?? hint,
    };
  }

  get failed(): Failed {
    const { category, code, profileId, candidateOrdinal } = this;
    return Object.freeze({
      status: "failed",
      diagnostic: Object.freeze({ category, code, profileId, candidateOrdinal }),
    });
  }
}

export function asExampleFault(thrown: unknown): ExampleFault {
  if (thrown instanceof ExampleFault) return thrown;
  throw thrown;
}

/** The result of a step that reads, or its fault. */
export function orFault<T>(step: () => T): T | ExampleFault {
  try {
    return step();
  } catch (thrown) {
    return asExampleFault(thrown);
  }
}

type Classification = readonly [ProfileDiagnosticCategory, ProfileDiagnosticCode];

const BY_REASON: Partial<Record<FaultReason, Classification>> = {
  missing: ["file", "missing-file"],
  "broken-link": ["identity", "broken-link"],
  "cyclic-link": ["identity", "cyclic-link"],
  outside: ["identity", "outside-root"],
  "not-directory": ["identity", "not-directory"],
  "not-regular": ["file", "not-regular-file"],
  denied: ["file", "permission-denied"],
  "too-large": ["size", "too-large"],
  changed: ["file", "changed-during-read"],
};

export function accessFault({ reason }: Fault, file: string): ExampleFault {
  const [category, code] = BY_REASON[reason] ?? ["file", "io-error"];
  return new ExampleFault(category, code, { file });
}

/** Runs a file operation, and throws its failure as the format's fault. */
export function access<T>(file: string, operation: () => T): T {
  const result = attempt(operation);
  if (result instanceof Fault) throw accessFault(result, file);
  return result;
}
