import os from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Allows } from "@po-profiles/persona-identity";
import { canonicalPath, isInside, realDisk } from "@po-profiles/profile-confinement";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Environment } from "@po-profiles/profile-runtime";
import { stringify } from "smol-toml";
import stripJsonComments from "strip-json-comments";
import { readSettings, type Settings, valueAt } from "../agent-settings.ts";
import { type Agent, deniedTools, type Start } from "../agent.ts";
import { optionValues, passedFlags } from "../passed-options.ts";
import { privatePath } from "../private-files.ts";

/** What Gemini CLI takes for the import of a file, and replaces. */
const IMPORT = /(?:^|\s)@[./a-z]/i;
const TOOLS: Readonly<Record<keyof Allows, readonly string[]>> = {
  edit: ["write_file", "replace"],
  shell: ["run_shell_command"],
  web: ["web_fetch", "google_web_search"],
};
const TOP_PRIORITY = 999;
const SYSTEM_FOLDERS: Readonly<Record<string, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

export const gemini: Agent = {
  title: "Gemini CLI",
  backends: [],
  runsElsewhere: [],
  takes: () => false,
  choosesModel: (args) => optionValues(args, ["--model", "-m"]).length > 0,
  plan(launch) {
    const { persona, limits, args } = launch;
    if (!persona) return { args };
    const folder = dirname(persona.file);
    if (folder.includes(",")) {
      throw failure("host-unsupported", {
        message: "Gemini CLI cannot take a folder with a comma in its path, and the temporary folder has one",
        hint: "set TMPDIR to another folder",
      });
    }
    if (!isTrusted(launch)) {
      throw failure("host-unsupported", {
        message:
          "Gemini CLI does not trust this folder, and loads no persona in a folder that it does not trust",
        hint: "run gemini here and trust the folder, or trust it for one run with -- --skip-trust",
      });
    }
    // GEMINI_SYSTEM_MD would replace the agent's prompt. The GEMINI.md of an included folder adds to it.
    const context = { path: join(folder, "GEMINI.md"), text: withoutImports(persona.text) };
    if (!limits) return { args: ["--include-directories", folder, ...args], files: [context] };

    // Of two rules with the same priority the first wins, so ours goes first.
    const policy = { path: privatePath(".toml"), text: policyFor(limits) };
    const policies = [policy.path, ...ownPolicies(launch)].flatMap((path) => ["--policy", path]);
    return { args: ["--include-directories", folder, ...policies, ...args], files: [context, policy] };
  },
};

/** Imports are not looked for in code, so a text with one goes inside a fence that nothing in it can close. */
function withoutImports(text: string): string {
  if (!IMPORT.test(text)) return text;
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}markdown\n${text}\n${fence}`;
}

/** A subagent may be a browser or run on another machine, so none is started under a limit. */
function policyFor(limits: Allows): string {
  const names = deniedTools(TOOLS, limits);
  return stringify({
    rule: [{ toolName: [...names, "invoke_agent"], decision: "deny", priority: TOP_PRIORITY }],
  });
}

/** `--policy` takes the place of the user's own policies, so those that Gemini CLI would have loaded are named too. */
function ownPolicies({ args, env }: Start): string[] {
  if (optionValues(args, ["--policy"]).length > 0) return [];
  const listed = readLayers(env, resolve(".gemini")).flatMap(({ policyPaths }) =>
    Array.isArray(policyPaths) ? policyPaths.map(String) : [],
  );
  const paths = listed.length > 0 ? listed : [join(ownFolder(env), "policies")];
  const expanded = paths.map((path) =>
    path.replaceAll(/\$(\w+)|\$\{(\w+)\}/g, (whole, a?: string, b?: string) => env[a ?? b ?? ""] ?? whole),
  );
  if (!expanded.some((path) => /[,$]/.test(path))) return expanded;
  throw failure("host-unsupported", {
    message:
      "the path of one of your Gemini CLI policies has a comma or an unset variable, so it cannot be passed on",
    hint: "name your policies with -- --policy PATH",
  });
}

function isTrusted({ args, env }: Start): boolean {
  if (env["GEMINI_RESTRICTED_MODE"] === "true") return false;
  if (passedFlags(args, ["--skip-trust"]).length > 0) return true;
  const forced = env["GEMINI_CLI_TRUST_WORKSPACE"];
  if (forced === "true" || forced === "false") return forced === "true";
  const switches = readLayers(env).map((layer) => valueAt(layer, "security", "folderTrust", "enabled"));
  if (switches.findLast((value) => value !== undefined) === false) return true;

  // The longest rule that covers the folder decides.
  const rules = readJson(
    env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"] || join(ownFolder(env), "trustedFolders.json"),
  );
  const [, level] =
    Object.entries(rules)
      .toSorted(([a], [b]) => b.length - a.length)
      .find(([path, each]) => covers(each === "TRUST_PARENT" ? dirname(path) : path)) ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

/** Gemini CLI writes its rules in lower case on the systems whose paths ignore case. */
function covers(folder: string): boolean {
  const fold = (path: string): string => (process.platform in SYSTEM_FOLDERS ? path.toLowerCase() : path);
  return isInside(fold(canonicalPath(realDisk, resolve(folder))), fold(process.cwd()));
}

/** Its settings files, lowest first. */
function readLayers(env: Environment, workspace?: string): Settings[] {
  const system =
    env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"] ||
    join(SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  const defaults = env["GEMINI_CLI_SYSTEM_DEFAULTS_PATH"] || join(dirname(system), "system-defaults.json");
  const own = [ownFolder(env), ...(workspace ? [workspace] : [])].map((folder) =>
    join(folder, "settings.json"),
  );
  return [defaults, ...own, system].map(readJson);
}

function ownFolder(env: Environment): string {
  return resolve(env["GEMINI_CLI_HOME"] || os.homedir(), ".gemini");
}

function readJson(file: string): Settings {
  return readSettings(file, (text) => JSON.parse(stripJsonComments(text)));
}
