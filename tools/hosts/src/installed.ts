import { join } from "node:path";

const HOSTS = join(import.meta.dirname, "..");

export const ROOT = join(HOSTS, "../..");
/** The manifest and lockfile of the real agents. */
export const PINNED = join(HOSTS, "pinned");
/** Where all that the host tests need is installed. */
export const INSTALLED = join(HOSTS, ".installed");
export const AGENT_MODULES = join(INSTALLED, "agents/node_modules");
/** The manifest and lockfile of the libraries that applications use beside ours. */
export const FRAMEWORKS = join(HOSTS, "frameworks");
export const FRAMEWORK_MODULES = join(INSTALLED, "frameworks/node_modules");
/** A Node that is recent enough for Pi. */
export const HOST_NODE = join(INSTALLED, "bin/node");
/** Each major version of Node that we support, and a program of that version. */
export const NODES = [20, 22, 24].map((major) => ({
  major,
  program: process.versions.node.startsWith(`${major}.`)
    ? process.execPath
    : join(INSTALLED, `node-${major}/bin/node`),
}));
export const OLLAMA = join(INSTALLED, "ollama/bin/ollama");
export const TARBALL = join(INSTALLED, "package/po-profiles.tgz");
/** The packed root package, installed as a user would. */
export const PACKAGE = join(INSTALLED, "package/node_modules/po-profiles");
export const COMMAND = join(PACKAGE, "dist/po-profiles.js");
