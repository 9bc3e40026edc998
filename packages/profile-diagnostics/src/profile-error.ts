import type { DiagnosticCode } from "./codes.ts";
import { type Diagnostic, error, type Problem } from "./diagnostic.ts";
import { escapeLine } from "./escape-controls.ts";
import { formatPlace } from "./format-diagnostic.ts";

const BRAND = Symbol.for("po-profiles.ProfileError");

/** The one error type of po-profiles. The first diagnostic is the cause, and gives `code`. */
export class ProfileError extends Error {
  // Node prints the name of the class, which a bundler shortens.
  static override readonly name = "ProfileError";
  override readonly name = "ProfileError";
  readonly code: DiagnosticCode;
  readonly diagnostics: readonly Diagnostic[];
  /** The HTTP status of a `provider-error`, where there was a response. */
  declare readonly status?: number;

  constructor(diagnostics: readonly [Diagnostic, ...Diagnostic[]], status?: number, options?: ErrorOptions) {
    const [cause] = diagnostics;
    const place = formatPlace(cause);
    super(
      `${place && `${place}: `}${escapeLine(cause.message + (cause.hint ? ` (${cause.hint})` : ""))}`,
      options,
    );
    Object.defineProperty(this, BRAND, { value: true });
    this.code = cause.code;
    this.diagnostics = Object.freeze([...diagnostics]);
    if (status !== undefined) this.status = status;
  }

  /** An entry that is bundled by itself has its own copy of this class, whose errors count too. */
  static override [Symbol.hasInstance](value: unknown): value is ProfileError {
    if (this !== ProfileError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === "object" && value !== null && BRAND in value;
  }

  /** The same failure, with further findings after its own. */
  followedBy(more: readonly Diagnostic[]): ProfileError {
    const [cause, ...rest] = this.diagnostics;
    return cause && more.length > 0
      ? new ProfileError([cause, ...rest, ...more], this.status, causedBy(this))
      : this;
  }

  toJSON(): Pick<ProfileError, "code" | "message" | "diagnostics" | "status"> {
    return { code: this.code, message: this.message, diagnostics: this.diagnostics, status: this.status };
  }
}

export function failure(code: DiagnosticCode, problem: Problem & ErrorOptions): ProfileError {
  return new ProfileError([error(code, problem)], undefined, causedBy(problem));
}

function causedBy({ cause }: ErrorOptions): ErrorOptions | undefined {
  return cause === undefined ? undefined : { cause };
}

/** Throws the diagnostics as one error, unless there are none. */
export function throwIfAny(diagnostics: readonly Diagnostic[]): void {
  const [first, ...rest] = diagnostics;
  if (first) throw new ProfileError([first, ...rest]);
}

/** For a `catch` that handles our own errors only: anything else is a fault, and goes on. */
export function asProfileError(thrown: unknown): ProfileError {
  if (thrown instanceof ProfileError) return thrown;
  throw thrown;
}

export function cancellation(): ProfileError {
  return failure("cancelled", { message: "the call was cancelled" });
}
