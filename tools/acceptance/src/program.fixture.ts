import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT, runProcess } from "@po-profiles/testing";

export const REPO = "repo/.po/profiles.yaml";
export const ROOTS = "profiles: { roots: [agents] }";

/** Runs a program in a process of its own, in a tree's `repo/`, with `po` and `prefill` as the built exports. */
export function runProgram(tree, source, env = {}) {
  const url = (file) => JSON.stringify(pathToFileURL(join(BUILT, file)).href);
  const imports = `import fs from "node:fs"; import * as po from ${url("index.js")}; import * as prefill from ${url("prefill.js")};`;
  tree.fs.mkdirSync(tree.path("repo"), { recursive: true });
  return runProcess([process.execPath, "--input-type=module", "-e", imports + source], {
    cwd: tree.path("repo"),
    env: { HOME: tree.path("home"), ...env },
  });
}
