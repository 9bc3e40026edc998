export type AccessReason =
  | "missing"
  | "broken-link"
  | "cyclic-link"
  | "outside"
  | "not-directory"
  | "not-regular"
  | "denied"
  | "too-large"
  | "changed"
  | "exists"
  | "locked"
  | "other-volume"
  | "io";

const WORDING: Readonly<Record<AccessReason, readonly [cause: string, hint: string]>> = {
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
};

const REASONS: Readonly<Record<string, AccessReason>> = {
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

/** Why a file or folder could not be used. `message` finishes a sentence whose subject is that path. */
export class AccessError extends Error {
  override readonly name = "AccessError";
  readonly reason: AccessReason;
  readonly hint: string;

  constructor(reason: AccessReason, detail?: string) {
    const [cause, hint] = WORDING[reason];
    // It is an expected answer that no user sees, so it does without the cost of a stack trace.
    const { stackTraceLimit } = Error;
    Reflect.set(Error, "stackTraceLimit", 0);
    super(detail === undefined ? cause : `${cause} ${detail}`);
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
    this.reason = reason;
    this.hint = hint;
  }
}

export function tooLarge(limit: number): AccessError {
  const kib = limit / 1024;
  return new AccessError("too-large", kib % 1024 === 0 ? `${kib / 1024} MiB` : `${Math.ceil(kib)} KiB`);
}

/** Sorts a system error. Anything else is a fault of the program, and goes on. */
export function asAccessError(thrown: unknown): AccessError {
  if (thrown instanceof AccessError) return thrown;
  // Our own errors have a code too, but in lower case.
  const code = typeof thrown === "object" && thrown !== null && "code" in thrown ? String(thrown.code) : "";
  if (!/^[A-Z]/.test(code)) throw thrown;
  const reason = REASONS[code];
  return reason ? new AccessError(reason) : new AccessError("io", code);
}

/** The result of a file operation, or why it failed. */
export function attempt<T>(operation: () => T): T | AccessError {
  try {
    return operation();
  } catch (thrown) {
    return asAccessError(thrown);
  }
}
