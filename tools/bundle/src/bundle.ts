// Builds the root package: one self-contained `dist/`, from the built workspace packages.
import { chmodSync, cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { copyDeclarations } from "./copy-declarations.ts";
import { directBuiltins } from "./direct-builtins.ts";
import { DIST, PACKAGES, ROOT } from "./folders.ts";
import { keepTogether } from "./keep-together.ts";
import { writeNotices } from "./write-notices.ts";

/** The entries that share their code, in chunks that are loaded as they are needed. */
const SHARING: Readonly<Record<string, string>> = {
  index: "profile-runtime/dist/index.js",
  authoring: "profile-authoring/dist/public.js",
  cordis: "host-cordis/dist/index.js",
  pi: "host-pi/dist/index.js",
  main: "cli/dist/main.js",
};

/** The entries that hold only what they use. A shared chunk would bring the whole runtime into a user's bundle. */
const STANDING_ALONE: Readonly<Record<string, string>> = {
  prefill: "prefill-library/dist/contract.js",
  "ai-sdk": "host-ai-sdk/dist/index.js",
};

/** What every start needs, whether of the library, the command or the Pi extension. */
const CORE = [
  "profile-runtime/dist/index.js",
  "profile-runtime/dist/adapter.js",
  "agent-launcher/dist/index.js",
];

// The other packages' schemas guard arguments and internal files, which nobody edits.
const FILE_FORMAT_PACKAGES = [
  "profile-config",
  "persona-identity",
  "persona-collections",
  "fallback-precedence",
  "prefill-library",
];

/** yaml's module build loads five times faster than its CommonJS one, and sheds what we do not use. */
const yamlModules: Plugin = {
  name: "yaml-modules",
  setup(bundler) {
    // The copy at the top of node_modules may be a tool's, of another version than the one that we pin.
    const manifest = createRequire(join(PACKAGES, "profile-formats/package.json")).resolve(
      "yaml/package.json",
    );
    const path = join(manifest, "../browser/index.js");
    bundler.onResolve({ filter: /^yaml$/ }, () => ({ path, sideEffects: false }));
  },
};

function optionsFor(entries: Readonly<Record<string, string>>): BuildOptions & { metafile: true } {
  return {
    absWorkingDir: ROOT,
    entryPoints: Object.entries(entries).map(([out, file]) => ({ out, in: join(PACKAGES, file) })),
    outdir: DIST,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    metafile: true,
    minify: true,
    legalComments: "none",
  };
}

rmSync(DIST, { recursive: true, force: true });
const plugins = [directBuiltins, yamlModules];
const sharing = { ...optionsFor(SHARING), splitting: true, chunkNames: "chunks/[name]-[hash]", plugins };
const together = await keepTogether(sharing, [
  { modules: CORE.map((file) => join(PACKAGES, file)), below: ROOT },
  { modules: [join(PACKAGES, "cli/dist/main.js")], below: join(PACKAGES, "cli") },
]);
const builds = await Promise.all([
  build({ ...sharing, plugins: [...plugins, together] }),
  build({ ...optionsFor(STANDING_ALONE), plugins }),
  // The command's first file runs before the rest is compiled, so it only imports `main.js` beside it.
  build({ ...optionsFor({ "po-profiles": "cli/dist/bin.js" }), bundle: false }),
]);

chmodSync(join(DIST, "po-profiles.js"), 0o755);
for (const name of FILE_FORMAT_PACKAGES)
  cpSync(join(PACKAGES, name, "schemas"), join(DIST, "schemas"), { recursive: true });
copyDeclarations(Object.values({ ...SHARING, ...STANDING_ALONE }).map((file) => join(PACKAGES, file)));
writeNotices(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
