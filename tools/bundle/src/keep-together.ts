import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** A module whose imports should load as one file, for the entries below a folder. */
export interface Group {
  readonly module: string;
  readonly below: string;
}

const NAMESPACE = "together";

/**
 * esbuild makes a chunk for each set of entries that reach some code, which gives a launch a dozen files to
 * find and read. So every entry of a group, lazy ones too, is made to reach all of that group's code.
 */
export function keepTogether(groups: readonly Group[]): Plugin {
  return {
    name: "keep-together",
    setup(build) {
      const entries = new Set<string>();
      build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir }) => {
        if (path.startsWith(`${NAMESPACE}:`))
          return { path: path.slice(NAMESPACE.length + 1), namespace: NAMESPACE, sideEffects: true };
        if (kind !== "entry-point" && kind !== "dynamic-import") return undefined;
        entries.add((await build.resolve(path, { kind: "import-statement", resolveDir })).path);
        return undefined;
      });
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        // Reading a property counts as a use, which the bundler may not drop.
        contents: `import * as all from ${JSON.stringify(path)};\nvoid Object.values(all).length;`,
        resolveDir: "/",
      }));
      build.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
        if (!entries.has(path)) return undefined;
        const source = readFileSync(path, "utf8");
        // The command's first file must run before the rest is compiled.
        if (source.startsWith("#!")) return undefined;
        const imports = groups
          .filter(({ below }) => path.startsWith(below))
          .map(({ module }) => `import ${JSON.stringify(`${NAMESPACE}:${module}`)};`);
        return { contents: [source, ...imports].join("\n") };
      });
    },
  };
}
