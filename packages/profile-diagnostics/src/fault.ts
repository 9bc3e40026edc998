import type { DiagnosticCode } from "./codes.ts";
import type { Place, Problem } from "./diagnostic.ts";
import { failure, ProfileError } from "./profile-error.ts";

// Each cause finishes a sentence whose subject is the path: see `Fault.about`.
const FILE_FAULTS = {
  missing: ["does not exist", "create it, or correct the path"],
  "broken-link": ["is reached through a link whose target does not exist", "repair or remove the link"],
  "cyclic-link": ["is reached through links that form a cycle", "repair or remove the link"],
  outside: ["leads outside the folder that it must stay in", "put the real file or folder in its place"],
  "not-directory": ["is not a folder, or is below a file", "put a folder there, or correct the path"],
  "not-regular": ["is not a regular file", "put a regular file in its place"],
  denied: ["is not accessible: permission denied", "check its owner and permissions"],
  "too-large": ["is larger than the limit of", "make it smaller"],
  changed: ["changed while it was in use", "try again"],
  exists: ["already exists", "choose another name, or remove it first"],
  locked: ["is locked by another writer", "try again"],
  "other-volume": ["is on another volume, or on one that is read-only", "check how it is mounted"],
  io: ["met the system error", "check the disk and try again"],
} as const;

type FileReason = keyof typeof FILE_FAULTS;
/** Why a file could not be used, or `invalid` where it was read and its content is at fault. */
export type FaultReason = FileReason | "invalid";

const SYSTEM_CODES: Readonly<Record<string, FileReason>> = {
  ENOENT: "missing",
  ELOOP: "cyclic-link",
  ENOTDIR: "not-directory",
  EISDIR: "not-regular",
  EACCES: "denied",
  EPERM: "denied",
  EXDEV: "other-volume",
  EROFS: "other-volume",
  EEXIST: "exists",
  ENOTEMPTY: "exists",
  // A path with a NUL in it, or longer than any that the system can hold, names nothing.
  ERR_INVALID_ARG_VALUE: "missing",
  ENAMETOOLONG: "missing",
};

/**
 * How a step fails inside the packages. The caller catches it with `attempt` and decides, or gives it a code
 * with `failAs`, which makes it a `ProfileError`. It is an expected answer, so it has no stack trace to pay for.
 */
export class Fault {
  readonly reason: FaultReason;
  readonly message: string;
  readonly hint: string | undefined;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** The system's own error, where there was one. */
  readonly cause: unknown;
  /** A finer reason, for a format that defines codes of its own. */
  readonly detail: string | undefined;

  constructor(
    reason: FaultReason,
    problem: Problem & { readonly cause?: unknown; readonly detail?: string },
  ) {
    this.reason = reason;
    this.message = problem.message;
    this.hint = problem.hint;
    this.file = problem.file;
    this.line = problem.line;
    this.column = problem.column;
    this.cause = problem.cause;
    this.detail = problem.detail;
  }

  /** It says nothing of the file: another try may succeed, so nothing may be decided on it. */
  get isPassing(): boolean {
    return this.reason === "io" || this.reason === "changed";
  }

  /** The same fault, worded or placed otherwise. */
  with(changes: Partial<Problem & Pick<Fault, "detail">>): Fault {
    return new Fault(this.reason, { ...(this as Problem), ...changes });
  }

  /** Gives a file fault its subject, as in "the root does not exist". */
  about(subject: string, place: Place = {}): Fault {
    return this.with({ ...place, message: `${subject} ${this.message}` });
  }
}

export function fileFault(reason: FileReason, detail?: string, cause?: unknown): Fault {
  const [message, hint] = FILE_FAULTS[reason];
  return new Fault(reason, { message: detail === undefined ? message : `${message} ${detail}`, hint, cause });
}

export function tooLarge(limit: number): Fault {
  const kib = limit / 1024;
  return fileFault("too-large", kib % 1024 === 0 ? `${kib / 1024} MiB` : `${Math.ceil(kib)} KiB`);
}

/** Sorts a system error. Anything else that is no fault goes on. */
export function asFault(thrown: unknown): Fault {
  if (thrown instanceof Fault) return thrown;
  // A `ProfileError` has a code too, but in lower case.
  const code = typeof thrown === "object" && thrown !== null && "code" in thrown ? String(thrown.code) : "";
  if (!/^[A-Z]/.test(code)) throw thrown;
  const reason = SYSTEM_CODES[code];
  return reason ? fileFault(reason, undefined, thrown) : fileFault("io", code, thrown);
}

/** The result of a step, or its fault. */
export function attempt<T>(step: () => T): T | Fault {
  try {
    return step();
  } catch (thrown) {
    return asFault(thrown);
  }
}

/** `attempt` for a read that something is decided on. A passing fault goes on, and fails the call or repeats it. */
export function attemptRead<T>(step: () => T): T | Fault {
  const result = attempt(step);
  if (result instanceof Fault && result.isPassing) throw result;
  return result;
}

/** The result of a read, or null if it meets a lasting fault. */
export function orNull<T>(step: () => T): T | null {
  const result = attemptRead(step);
  return result instanceof Fault ? null : result;
}

/** The result of a read. A lasting fault is thrown as what `refuse` makes of it. */
export function orThrow<T>(step: () => T, refuse: (fault: Fault) => Fault | ProfileError): T {
  const result = attemptRead(step);
  if (result instanceof Fault) throw refuse(result);
  return result;
}

/** Runs a file operation, and words its fault as being about `subject`. */
export function concerning<T>(subject: string, place: Place, step: () => T): T {
  try {
    return step();
  } catch (thrown) {
    throw asFault(thrown).about(subject, place);
  }
}

/** Runs a step whose fault ends the call, under this code. */
export function failAs<T>(code: DiagnosticCode, step: () => T): T {
  try {
    return step();
  } catch (thrown) {
    throw failure(code, asFault(thrown));
  }
}

/** Whatever ended a call, as the one error type that callers see. */
export function atTheEdge(thrown: unknown): ProfileError {
  if (thrown instanceof ProfileError) return thrown;
  try {
    const fault = asFault(thrown);
    return failure("read-failed", fault.isPassing ? fault.about("a file") : fault);
  } catch {
    return failure("unexpected", { message: String(thrown), cause: thrown });
  }
}
