// Bundles the reporter with its model profiles, into `dist/` beside this file or the folder given.
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;

await build({
  entryPoints: [join(here, "reporter.mjs")],
  outdir: process.argv[2] ?? join(here, "dist"),
  outExtension: { ".js": ".mjs" },
  bundle: true,
  format: "esm",
  platform: "node",
  loader: { ".yaml": "text" },
});
