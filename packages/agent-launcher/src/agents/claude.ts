import fs from "node:fs";
import os from "node:os";
import { basename, join, resolve } from "node:path";
import type { Allows } from "@po-profiles/persona-identity";
import { DEFAULT_APP_NAME, suppliedNames, variableNames } from "@po-profiles/profile-config";
import { exists, realDisk } from "@po-profiles/profile-confinement";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Environment } from "@po-profiles/profile-runtime";
import {
  mergeSettings,
  parseSettings,
  readAgentFile,
  readSettings,
  type Settings,
  tableAt,
} from "../agent-settings.ts";
import { type Agent, type AgentModel, deniedTools, type Launch, type PlannedFile } from "../agent.ts";
import { backendTakes } from "../fit-model.ts";
import {
  beforeText,
  optionValues,
  passedFlags,
  passedLists,
  type PassedOption,
  passedOptions,
  withoutOptions,
} from "../passed-options.ts";
import { privatePath } from "../private-files.ts";

const APPEND_TEXT = "--append-system-prompt";
const APPEND_FILE = "--append-system-prompt-file";
const SNAPSHOT = "--system-prompt-snapshot";
/** Short flags combine, as in `-pc`. */
const RESUMES = /^(?:--(?:continue|resume|from-pr|teleport)(?:=|$)|-p*[cr])/;

/** Only these are offered under a limit. The rest can start agents, skills or scheduled commands. */
const TOOLS: Readonly<Record<keyof Allows | "read", readonly string[]>> = {
  read: ["Read", "Grep", "Glob"],
  edit: ["Edit", "Write", "NotebookEdit"],
  shell: process.platform === "win32" ? ["Bash", "PowerShell"] : ["Bash"],
  web: ["WebFetch", "WebSearch"],
};
/** The flags that take tools away unless `--tools` names them, and the tools that each leaves. */
const NARROW_MODES: Readonly<Record<string, readonly string[]>> = {
  "--restricted": [...TOOLS.read, ...TOOLS.edit, "WebSearch"],
  "--bare": [...TOOLS.read, ...TOOLS.shell, "Edit"],
};

/** Each of these would send the conversation elsewhere, or the vendor's login to the endpoint. */
const OTHER_ROUTES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_UNIX_SOCKET",
  ...["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"].map(
    (service) => `CLAUDE_CODE_USE_${service}`,
  ),
];
const MANAGED_FOLDERS: Readonly<Record<string, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const claude: Agent = {
  title: "Claude Code",
  backends: ["anthropic"],
  runsElsewhere: ["--cloud", "--environment", "--desktop", "attach"],
  takes: backendTakes,
  choosesModel: (args) => optionValues(args, ["--model"]).length > 0,
  plan(launch) {
    const { persona, limits, model, args, env } = launch;
    const isBackground = passedFlags(args, ["--bg", "--background"]).length > 0;
    const files: PlannedFile[] = [];
    const write = (ending: string, text: string): string => {
      const file = isBackground ? backgroundFile(ending, text, env) : { path: privatePath(ending), text };
      files.push(file);
      return file.path;
    };
    const ours = model ? [`--model=${model.model}`] : [];
    if (model?.reasoningEffort) ours.push(`--effort=${model.reasoningEffort}`);

    // A later option would replace ours or add to it, so the user's own are folded into ours.
    const appended = persona ? passedOptions(args, [APPEND_TEXT, APPEND_FILE]) : [];
    const texts = appended.map(({ name, value }) => (name === APPEND_FILE ? readAgentFile(value) : value));
    const needsCopy = persona && (isBackground || texts.length > 0);
    const textFile = needsCopy ? write(".md", [...texts, persona.text].join("\n\n")) : persona?.file;
    if (textFile) ours.push(APPEND_FILE, textFile);

    const listed = limits ? passedLists(args, "--tools") : [];
    if (limits) ours.push(`--tools=${toolsFor(limits, listed, args).join()}`);

    // The user's settings files beat plain variables, and only `--settings` beats those.
    const settings = mergeSettings(
      isBackground && textFile ? { env: backgroundVariables(launch, textFile) } : {},
      model ? settingsFor(model) : {},
    );
    const hasSettings = Object.keys(settings).length > 0;
    const given = hasSettings ? passedOptions(args, ["--settings"]) : [];
    const allSettings = mergeSettings(ownSettings(given.at(-1)?.value), settings);
    if (hasSettings) ours.push("--settings", write(".json", JSON.stringify(allSettings)));

    const rest = withoutOptions(args, [...appended, ...listed, ...given]);
    return { args: [...ours, ...freshPrompt(launch), ...rest], files };
  },
};

/** The tools that the limits allow, less any that the user's arguments take away. Denials in settings still apply. */
function toolsFor(limits: Allows, lists: readonly PassedOption[], args: readonly string[]): string[] {
  const denied = deniedTools(TOOLS, limits);
  const allowed = Object.values(TOOLS)
    .flat()
    .filter((name) => !denied.includes(name));
  const named = lists.flatMap(({ value }) => value.split(/[\s,]+/));
  if (lists.length > 0 && !named.includes("default")) return allowed.filter((name) => named.includes(name));
  const modes = passedFlags(args, Object.keys(NARROW_MODES));
  return allowed.filter((name) => modes.every((mode) => NARROW_MODES[mode]?.includes(name)));
}

/** A resumed conversation is sent the prompt that was recorded with it, unless that is switched off each time. */
function freshPrompt({ persona, request, args }: Launch): string[] {
  if ((!persona && request.profile !== null) || !beforeText(args).some((arg) => RESUMES.test(arg))) return [];
  if (optionValues(args, [SNAPSHOT]).at(-1) !== "on") return [`${SNAPSHOT}=off`];
  throw failure("host-unsupported", {
    message: `with ${SNAPSHOT} on, a resumed conversation keeps the persona that it began with`,
    hint: "leave that option out",
  });
}

/** Empty where the command line carries all of the model profile. */
function settingsFor({ endpoint, apiKeyEnv, model, maxTokens, temperature, topP }: AgentModel): Settings {
  const limit = { CLAUDE_CODE_MAX_OUTPUT_TOKENS: maxTokens?.toString() };
  if (!endpoint) return maxTokens === undefined ? {} : { env: limit };
  const isSampled = temperature !== undefined || topP !== undefined;
  const route = {
    ...Object.fromEntries(OTHER_ROUTES.map((name) => [name, ""])),
    ANTHROPIC_BASE_URL: endpoint.baseURL,
    // A server may want the key in either header. ANTHROPIC_API_KEY would make Claude Code ask whether to use it.
    ANTHROPIC_AUTH_TOKEN: endpoint.apiKey,
    ANTHROPIC_CUSTOM_HEADERS: apiKeyEnv === undefined ? "" : `x-api-key: ${endpoint.apiKey}`,
  };
  refuseManaged(Object.keys(route));
  // Titles and subagents ask for a model by its family, and the endpoint may have only this one.
  const families = ["HAIKU", "SONNET", "OPUS", "FABLE"].map(
    (family) => [`ANTHROPIC_DEFAULT_${family}_MODEL`, model] as const,
  );
  return {
    apiKeyHelper: "",
    env: {
      ...route,
      ...Object.fromEntries(families),
      ...limit,
      CLAUDE_CODE_EXTRA_BODY: isSampled ? JSON.stringify({ temperature, top_p: topP }) : undefined,
    },
  };
}

/** An administrator's settings beat ours. */
function refuseManaged(variables: readonly string[]): void {
  const file = join(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json");
  const managed = readSettings(file, JSON.parse);
  if (!managed["apiKeyHelper"] && !variables.some((name) => tableAt(managed, "env")[name])) return;
  throw failure("host-unsupported", {
    file,
    message: "these settings fix Claude Code's server or key, so it cannot take a model profile's endpoint",
    hint: "launch another agent, or pass --no-model-profile",
  });
}

function ownSettings(value: string | undefined): Settings {
  if (value === undefined) return {};
  const settings = parseSettings(
    value.trimStart().startsWith("{") ? value : readAgentFile(value),
    JSON.parse,
  );
  if (settings) return settings;
  throw failure("launch-failed", {
    message: "the value of --settings is not a JSON object, so nothing can be added to it",
    hint: "correct its syntax",
  });
}

/** A background session inherits the environment of Claude Code's service, and not ours. */
function backgroundVariables({ persona, env }: Launch, textFile: string): Settings {
  const names = variableNames(DEFAULT_APP_NAME);
  const passed = [...suppliedNames(env, names), names.record].map((name) => [name, env[name]] as const);
  return { ...Object.fromEntries(passed), [names.profile]: persona?.selector, [names.personaFile]: textFile };
}

/** A background session reads its files after we have ended, and again whenever it is restarted. */
function backgroundFile(ending: string, text: string, env: Environment): PlannedFile {
  const home = resolve(env["CLAUDE_CONFIG_DIR"] || join(os.homedir(), ".claude"));
  const isInUse = (path: string): boolean =>
    fs
      .readdirSync(join(home, "jobs"))
      .map((job) => join(home, "jobs", job, "state.json"))
      .some((state) => exists(realDisk, state) && fs.readFileSync(state, "utf8").includes(basename(path)));
  return { path: privatePath(ending, join(home, "po-profiles")), text, isInUse };
}
