export interface Failure extends Error {
  readonly code: string;
  readonly diagnostics: readonly Readonly<Record<string, unknown>>[];
}

/** The `ProfileError` that a call ends in. Success, or any other error, fails the test. */
export async function failureOf(call: Promise<unknown> | (() => unknown)): Promise<Failure> {
  try {
    await (typeof call === "function" ? call() : call);
  } catch (thrown) {
    if (thrown instanceof Error && thrown.name === "ProfileError") return thrown as Failure;
    throw thrown;
  }
  throw new Error("expected a ProfileError, but the call succeeded");
}

export async function codeOf(call: Promise<unknown> | (() => unknown)): Promise<string> {
  return (await failureOf(call)).code;
}
