import type nodeFs from "node:fs";

type Call = (...parameters: unknown[]) => unknown;

/** A file system that runs `before` ahead of each call, to record it, interfere with it or make it fail. */
export function spyOn(
  fs: typeof nodeFs,
  before: (call: string, ...parameters: unknown[]) => void,
): typeof nodeFs {
  return new Proxy(fs, {
    get(target, name: string) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== "function") return member;
      return (...parameters: unknown[]) => {
        const call = (): unknown => (member as Call).apply(target, parameters);
        try {
          before(name, ...parameters);
        } catch (thrown) {
          // A real close that fails frees the descriptor too, and Windows cannot remove a file that is left open.
          if (name === "closeSync") call();
          throw thrown;
        }
        return call();
      };
    },
  });
}
