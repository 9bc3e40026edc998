import type { DiagnosticCode } from "./codes.ts";

/** A file and, where it is known, a position in it. Lines and columns start at 1. */
export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** A place, a cause and a remedy. It never quotes a file's values: people paste keys into these files. */
export interface Problem extends Place {
  readonly message: string;
  readonly hint?: string;
}

export interface Diagnostic extends Problem {
  readonly code: DiagnosticCode;
  readonly severity: "error" | "warning";
}

export function error(code: DiagnosticCode, problem: Problem): Diagnostic {
  return diagnostic(code, "error", problem);
}

export function warning(code: DiagnosticCode, problem: Problem): Diagnostic {
  return diagnostic(code, "warning", problem);
}

function diagnostic(code: DiagnosticCode, severity: Diagnostic["severity"], problem: Problem): Diagnostic {
  const { message, hint, file, line, column } = problem;
  return Object.freeze({
    code,
    severity,
    message,
    ...(hint !== undefined && { hint }),
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
    ...(column !== undefined && { column }),
  });
}
