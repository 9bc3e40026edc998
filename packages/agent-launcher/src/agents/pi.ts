import os from "node:os";
import { join, resolve } from "node:path";
import { ancestors } from "@po-profiles/profile-confinement";
import { failure, warning } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import manifest from "../../package.json" with { type: "json" };
import { readSettings, type Settings } from "../agent-settings.ts";
import type { Agent, Start } from "../agent.ts";
import { optionValues, passedFlags } from "../passed-options.ts";
import { PI_RESUMES, piAgentFolder, piPath } from "../pi-rules.ts";

const PACKAGE_NAME = "po-profiles";
/** A source on npm or git that ends in our name, with or without a version. */
const REMOTE_SOURCE = /^(?:npm:|(?:git|https?|ssh):.*\/)po-profiles(?:\.git)?(?:[@#]|$)/;

/** Our extension applies all of a persona inside Pi. This loads it, and tells it what was chosen. */
export const pi: Agent = {
  title: "Pi",
  backends: ["anthropic", "openai"],
  runsElsewhere: [],
  hasExtension: true,
  takes: () => true,
  choosesModel: (args) => optionValues(args, ["--model", "--provider"]).length > 0,
  plan(launch) {
    const { request, persona, model, args } = launch;
    const isInstalled = loadsOurExtension(launch);
    if (!isInstalled && !persona && !model && request.profile === null && !request.prefill) return { args };

    // A resumed conversation has a persona of its own, which only the user's choice replaces.
    const resumes = passedFlags(args, PI_RESUMES).length > 0;
    const keepsPersona = resumes && request.profile === undefined;
    // It has a model of its own too, and only the flag takes it from the vendor to the persona's endpoint.
    const modelProfile = resumes && !keepsPersona && model?.endpoint ? model.id : request.modelProfile;
    const choices = {
      profile: keepsPersona ? undefined : (persona?.selector ?? request.profile),
      "model-profile": pi.choosesModel(args) ? null : modelProfile,
      prefill: request.prefill,
    };
    // Pi takes the word after a flag for its value, so each flag is given one.
    const flags = [
      ...Object.entries(choices).flatMap(([flag, name]) =>
        name === undefined ? [] : name === null ? `--no-${flag}=true` : `--${flag}=${name}`,
      ),
      ...(request.allTools ? ["--all-tools=true"] : []),
      ...(request.trust ? ["--trust-profiles=true"] : []),
    ];
    const message = "a resumed Pi conversation keeps its own persona, if it has one";
    return {
      args: [...(isInstalled ? [] : ["--extension", request.piExtension()]), ...flags, ...args],
      notices:
        keepsPersona && persona
          ? [warning("host-unsupported", { message, hint: "name a persona to change it" })]
          : [],
    };
  },
};

/** Whether `pi install` has added our package, for the user or for a trusted project, and it is switched on. */
function loadsOurExtension(start: Start): boolean {
  if (passedFlags(start.args, ["--no-extensions", "-ne"]).length > 0) return false;
  return [...(trustsProject(start) ? [resolve(".pi")] : []), agentFolder(start)].some((folder) => {
    const { packages } = readJson(folder, "settings.json");
    return Array.isArray(packages) && packages.some((entry) => isOurPackage(entry, folder));
  });
}

function isOurPackage(entry: unknown, folder: string): boolean {
  const { source, extensions }: Settings = isMapping(entry) ? entry : { source: entry };
  // The package has one extension, so a filter that excludes anything excludes that.
  const isOff = Array.isArray(extensions) && extensions.every((pattern) => /^[-!]/.test(String(pattern)));
  if (typeof source !== "string" || isOff) return false;
  const isRemote = REMOTE_SOURCE.test(source);
  const { name, version } = readJson(
    isRemote ? installedAt(source, folder) : piPath(folder, source, os.homedir()),
    "package.json",
  );
  // The extension of 0.1 would start, and silently apply no tool limits.
  if (name === PACKAGE_NAME && version !== manifest.version && String(version).startsWith("0.1.")) {
    throw failure("host-unsupported", {
      file: join(folder, "settings.json"),
      message: "Pi loads version 0.1 of the po-profiles extension, which cannot apply all of a persona",
      hint: "install the current version with pi install, or take the old one out with pi remove",
    });
  }
  return isRemote || name === PACKAGE_NAME;
}

/** Where Pi puts a package from npm or git. */
function installedAt(source: string, folder: string): string {
  if (source.startsWith("npm:")) return join(folder, "npm", "node_modules", PACKAGE_NAME);
  const hostAndOwner = source
    .replace(/^(?:git:)?(?:\w+:\/\/|\/\/)?(?:[^@/]+@)?/, "")
    .replace(/\/po-profiles(?:\.git)?(?:[@#].*)?$/, "");
  return join(folder, "git", hostAndOwner.replace(":", "/"), PACKAGE_NAME);
}

function agentFolder({ args, env }: Start): string {
  const given = optionValues(args, ["--agent-dir"]).at(-1);
  return given === undefined ? piAgentFolder(env, ".", os.homedir()) : piPath(".", given, os.homedir());
}

function trustsProject(start: Start): boolean {
  const flag = passedFlags(start.args, ["--approve", "-a", "--no-approve", "-na"]).at(-1);
  if (flag !== undefined) return flag === "--approve" || flag === "-a";
  const saved = readJson(agentFolder(start), "trust.json");
  const decisions = [...ancestors(process.cwd())].map((folder) => saved[folder]);
  const decision = decisions.find((value) => typeof value === "boolean");
  return decision ?? readJson(agentFolder(start), "settings.json")["defaultProjectTrust"] === "always";
}

function readJson(folder: string, name: string): Settings {
  return readSettings(join(folder, name), JSON.parse);
}
