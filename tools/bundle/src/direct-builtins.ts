import { builtinModules } from "node:module";
import type { Plugin } from "esbuild";

const NAMESPACE = "builtin";
// An `import * as fs` reads every export, and reading one of these prints a warning on Node 24.
const DEPRECATED = new Set(["F_OK", "R_OK", "W_OK", "X_OK"]);
// These take milliseconds to load, and most starts use neither.
const LOADED_AT_FIRST_USE = new Set(["child_process", "crypto"]);

function builtin(name: string): string {
  const loaded = `process.getBuiltinModule("node:${name}")`;
  return LOADED_AT_FIRST_USE.has(name) ? `new Proxy({}, { get: (_, key) => ${loaded}[key] })` : loaded;
}

/**
 * Reaches Node's own modules through `process.getBuiltinModule`. An `import` of one reads each of its lazy
 * exports, which for fs, util and crypto loads streams, web crypto and more that no call of ours needs.
 */
export const directBuiltins: Plugin = {
  name: "direct-builtins",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:node:.+|${builtinModules.join("|")})$`) }, ({ path, kind }) => {
      if (kind === "dynamic-import") return { path, external: true };
      const id = path.replace(/^node:/, "");
      return {
        path: id,
        namespace: kind === "require-call" ? `${NAMESPACE}-required` : NAMESPACE,
        sideEffects: false,
      };
    });
    build.onLoad({ filter: /./, namespace: `${NAMESPACE}-required` }, ({ path }) => ({
      contents: `module.exports = ${builtin(path)};`,
    }));
    build.onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => {
      const names = Object.keys((await import(`node:${path}`)) as object).filter(
        (name) => name !== "default" && !DEPRECATED.has(name),
      );
      // Each export is marked pure, so that only those in use are read.
      const exports = names.map(
        (name) => `export const ${name} = /* @__PURE__ */ Reflect.get(builtin, "${name}");`,
      );
      return {
        contents: [`const builtin = ${builtin(path)};`, "export default builtin;", ...exports].join("\n"),
      };
    });
  },
};
