import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PINNED = join(import.meta.dirname, "../peers");
const INSTALLED = join(import.meta.dirname, "../.installed");
const LOCK = "package-lock.json";

export interface Peers {
  /** The file of Dotprompt's module. */
  readonly dotprompt: string;
  readonly skills: string;
  readonly rulesync: string;
  /** The two installers need Node 22. */
  readonly node: string;
}

/** Installs the pinned peers beside the benchmark, unless they are there. */
export function installPeers(): Peers {
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: INSTALLED, stdio: ["ignore", "ignore", "inherit"] });
  const lockIn = (folder: string): string => readFileSync(join(folder, LOCK), "utf8");
  const modules = join(INSTALLED, "node_modules");
  if (!existsSync(modules) || lockIn(INSTALLED) !== lockIn(PINNED)) {
    cpSync(PINNED, INSTALLED, { recursive: true });
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error");
  }
  const node =
    Number.parseInt(process.versions.node, 10) > 22 ? process.execPath : join(INSTALLED, "node/bin/node");
  if (!existsSync(node))
    run("micromamba", "create", "-qy", "-p", join(INSTALLED, "node"), "-c", "conda-forge", "nodejs=24");
  return {
    dotprompt: join(modules, "dotprompt/dist/index.mjs"),
    skills: join(modules, "skills/bin/cli.mjs"),
    rulesync: join(modules, "rulesync/dist/cli/index.js"),
    node,
  };
}
