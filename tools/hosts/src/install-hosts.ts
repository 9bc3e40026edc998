import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import {
  AGENT_MODULES,
  FRAMEWORK_MODULES,
  FRAMEWORKS,
  HOST_NODE,
  INSTALLED,
  NODES,
  OLLAMA,
  PINNED,
  ROOT,
  TARBALL,
} from "./installed.ts";

const QUIET = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];

/** Installs the pinned agents and frameworks, each version of Node, Ollama, and the root package as it is built now. */
export function installHosts(): void {
  installPinned(PINNED, AGENT_MODULES);
  installPinned(FRAMEWORKS, FRAMEWORK_MODULES);
  for (const { major, program } of NODES)
    if (!existsSync(program)) installFromCondaForge(`node-${major}`, `nodejs=${major}`);
  linkHostNode();
  if (!existsSync(OLLAMA)) installFromCondaForge("ollama", "ollama=0.24.0=cpu*");
  installPackage();
}

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function installFromCondaForge(folder: string, spec: string): void {
  run(INSTALLED, "micromamba", "create", "-qy", "-p", join(INSTALLED, folder), "-c", "conda-forge", spec);
}

function installPinned(manifests: string, modules: string): void {
  const lock = readFileSync(join(manifests, "package-lock.json"), "utf8");
  const stamp = join(modules, ".installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  cpSync(manifests, dirname(modules), { recursive: true });
  run(dirname(modules), "npm", "ci", ...QUIET);
  writeFileSync(stamp, lock);
}

/** Pi and `ai` 7 need Node 22.19. */
function linkHostNode(): void {
  if (existsSync(HOST_NODE)) return;
  const node =
    process.env["PO_HOSTS_NODE"] ?? NODES.find(({ major }) => major === 22)?.program ?? process.execPath;
  mkdirSync(dirname(HOST_NODE), { recursive: true });
  rmSync(HOST_NODE, { force: true });
  symlinkSync(node, HOST_NODE);
}

function installPackage(): void {
  const project = dirname(TARBALL);
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  const packed = run(ROOT, "npm", "pack", "--pack-destination", project, ...QUIET).trim();
  renameSync(join(project, packed), TARBALL);
  run(project, "npm", "install", TARBALL, ...QUIET);
}
