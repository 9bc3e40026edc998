import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

const CORE = "po-profiles:core";

/**
 * Keeps all that the library needs at start-up in one file. esbuild makes a chunk for each set of entries that
 * reach some code, which would be eight files to find and read. So every entry, lazy ones too, reaches all of it.
 */
export function oneCoreChunk(core: string): Plugin {
  return {
    name: "one-core-chunk",
    setup(build) {
      const entries = new Set<string>();
      build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir }) => {
        if (path === CORE) return { path: CORE, namespace: "core", sideEffects: true };
        if (kind !== "entry-point" && kind !== "dynamic-import") return undefined;
        entries.add((await build.resolve(path, { kind: "import-statement", resolveDir })).path);
        return undefined;
      });
      build.onLoad({ filter: /./, namespace: "core" }, () => ({
        contents: `import { createProfileRuntime } from ${JSON.stringify(core)};\nvoid createProfileRuntime.name;`,
        resolveDir: "/",
      }));
      build.onLoad({ filter: /./, namespace: "file" }, ({ path }) =>
        entries.has(path) ? { contents: `${readFileSync(path, "utf8")}\nimport "${CORE}";` } : undefined,
      );
    },
  };
}
