type Action = (...parameters: never[]) => Promise<void> | void;

/** An action whose code is imported when it runs, so that each command pays only for itself at start-up. */
export function lazily(load: () => Promise<Action>): (...parameters: unknown[]) => Promise<void> {
  return async (...parameters) => (await load())(...(parameters as never[]));
}
