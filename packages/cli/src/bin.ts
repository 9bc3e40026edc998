#!/usr/bin/env node
// This file imports nothing, since only what is loaded after the compile cache is on can come from it.
const { existsSync } = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

// Node's own choice is the shared temporary folder, where another user could plant code for us to run.
const { HOME = "", LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
const caches =
  XDG_CACHE_HOME ??
  LOCALAPPDATA ??
  path.join(HOME, process.platform === "darwin" ? "Library/Caches" : ".cache");
if (path.isAbsolute(caches) && existsSync(caches)) {
  // Node 20 has no such cache.
  const modules: { enableCompileCache?: (folder: string) => unknown } & object =
    process.getBuiltinModule("node:module");
  modules.enableCompileCache?.(path.join(caches, "po-profiles"));
}

const { main } = await import("./main.ts");
await main(process.argv.slice(2));
