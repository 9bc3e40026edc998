/** Runs a step at the first call, and gives its result, or throws its error, at that call and each later one. */
export function once<T>(step: () => T): () => T {
  let outcome: { readonly value: T } | { readonly thrown: unknown } | undefined;
  return () => {
    try {
      outcome ??= { value: step() };
    } catch (thrown) {
      outcome = { thrown };
    }
    if ("thrown" in outcome) throw outcome.thrown;
    return outcome.value;
  };
}
