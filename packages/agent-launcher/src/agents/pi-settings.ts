import os from "node:os";
import { join, resolve } from "node:path";
import { ancestors } from "@po-profiles/profile-confinement";
import { isMapping } from "@po-profiles/profile-formats";
import type { Start } from "../agent.ts";
import { optionValues, passedFlags } from "../passed-options.ts";
import { piAgentFolder, piPath } from "../pi-folders.ts";
import { readSettings, type Settings } from "../read-agent-file.ts";

const PACKAGE_NAME = "po-profiles";
/** A source on npm or git that ends in our name, with or without a version. */
const REMOTE_SOURCE = /^(?:npm:|(?:git|https?|ssh):.*\/)po-profiles(?:\.git)?(?:[@#]|$)/;

export function agentFolder({ args, env }: Start): string {
  const given = optionValues(args, ["--agent-dir"]).at(-1);
  return given === undefined ? piAgentFolder(env, ".", os.homedir()) : piPath(".", given, os.homedir());
}

/** Pi's decision about the working folder. Undefined where it has yet to ask. */
export function projectTrust(start: Start): boolean | undefined {
  const flag = passedFlags(start.args, ["--approve", "-a", "--no-approve", "-na"]).at(-1);
  if (flag !== undefined) return flag === "--approve" || flag === "-a";
  const saved = readJson(agentFolder(start), "trust.json");
  const decisions = [...ancestors(process.cwd())].map((folder) => saved[folder]);
  const decision = decisions.find((value) => typeof value === "boolean");
  const fallback = readJson(agentFolder(start), "settings.json")["defaultProjectTrust"];
  return decision ?? (fallback === "always" ? true : fallback === "never" ? false : undefined);
}

/** Whether `pi install` has added our package, for the user or for a trusted project, and it is switched on. */
export function loadsOurExtension(start: Start): boolean {
  if (passedFlags(start.args, ["--no-extensions", "-ne"]).length > 0) return false;
  return [agentFolder(start), ...(projectTrust(start) ? [resolve(".pi")] : [])].some((folder) => {
    const { packages } = readJson(folder, "settings.json");
    return Array.isArray(packages) && packages.some((entry) => isOurPackage(entry, folder));
  });
}

function isOurPackage(entry: unknown, folder: string): boolean {
  const { source, extensions }: Settings = isMapping(entry) ? entry : { source: entry };
  // The package has one extension, so a filter that excludes anything excludes that.
  const isOff = Array.isArray(extensions) && extensions.every((pattern) => /^[-!]/.test(String(pattern)));
  if (typeof source !== "string" || isOff) return false;
  return (
    REMOTE_SOURCE.test(source) ||
    readJson(piPath(folder, source, os.homedir()), "package.json")["name"] === PACKAGE_NAME
  );
}

function readJson(folder: string, name: string): Settings {
  return readSettings(join(folder, name), JSON.parse);
}
