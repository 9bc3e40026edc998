// Builds the root package: one self-contained `dist/`, from the built workspace packages.
import { chmodSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { copyDeclarations } from "./copy-declarations.ts";
import { directBuiltins } from "./direct-builtins.ts";
import { DIST, PACKAGES, ROOT } from "./folders.ts";
import { keepTogether } from "./keep-together.ts";
import { writeNotices } from "./write-notices.ts";

const ENTRIES = {
  index: "profile-runtime/dist/index.js",
  prefill: "prefill-library/dist/contract.js",
  cordis: "host-cordis/dist/index.js",
  "ai-sdk": "host-ai-sdk/dist/index.js",
  pi: "host-pi/dist/index.js",
  "po-profiles": "cli/dist/bin.js",
};

const SMALL_ENTRIES = [ENTRIES.prefill, ENTRIES["ai-sdk"]];

// The other packages' schemas guard arguments and internal files, which nobody edits.
const FILE_FORMAT_PACKAGES = ["profile-config", "persona-identity", "fallback-precedence", "prefill-library"];

rmSync(DIST, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: Object.entries(ENTRIES).map(([out, file]) => ({ out, in: join(PACKAGES, file) })),
  outdir: DIST,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  metafile: true,
  minify: true,
  legalComments: "none",
  // yaml's module build loads five times faster than its CommonJS one, and sheds what we do not use.
  alias: { yaml: join(ROOT, "node_modules/yaml/browser/index.js") },
  plugins: [
    directBuiltins,
    keepTogether(
      [
        { module: join(PACKAGES, "profile-runtime/dist/create-profile-runtime.js"), below: ROOT },
        { module: join(PACKAGES, "cli/dist/commands/prompt.js"), below: join(PACKAGES, "cli") },
      ],
      SMALL_ENTRIES.map((file) => join(PACKAGES, file)),
    ),
  ],
});

chmodSync(join(DIST, "po-profiles.js"), 0o755);
for (const name of FILE_FORMAT_PACKAGES)
  cpSync(join(PACKAGES, name, "schemas"), join(DIST, "schemas"), { recursive: true });
copyDeclarations(Object.values(ENTRIES).map((file) => join(PACKAGES, file)));
writeNotices(metafile);
