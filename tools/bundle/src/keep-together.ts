import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

/** Modules whose imports should load as one file, for the entries below a folder. */
export interface Group {
  readonly modules: readonly string[];
  readonly below: string;
}

const NAMESPACE = "together";

/**
 * esbuild makes a chunk for each set of entries that reach some code, which gives a launch a dozen files to
 * find and read. So every entry of a group, lazy ones too, is made to reach all of that group's code.
 */
export async function keepTogether(options: BuildOptions, groups: readonly Group[]): Promise<Plugin> {
  // Which modules are lazy entries is known only once all have been seen.
  const { metafile } = await build({ ...options, write: false, metafile: true });
  const entries = new Set(
    Object.values(metafile.outputs).flatMap(({ entryPoint }) =>
      entryPoint ? join(options.absWorkingDir ?? "", entryPoint) : [],
    ),
  );
  return {
    name: "keep-together",
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${NAMESPACE}:`) }, ({ path }) => ({
        path: path.slice(NAMESPACE.length + 1),
        namespace: NAMESPACE,
        sideEffects: true,
      }));
      bundler.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        // Reading a property counts as a use, which the bundler may not drop.
        contents: `import * as all from ${JSON.stringify(path)};\nvoid Object.values(all).length;`,
        resolveDir: "/",
      }));
      bundler.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
        if (!entries.has(path)) return undefined;
        const imports = groups
          .flatMap(({ modules, below }) => (path.startsWith(below) ? modules : []))
          .map((module) => `import ${JSON.stringify(`${NAMESPACE}:${module}`)};`);
        return { contents: [readFileSync(path, "utf8"), ...imports].join("\n") };
      });
    },
  };
}
