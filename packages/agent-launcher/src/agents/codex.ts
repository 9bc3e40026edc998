import { basename } from "node:path";
import { type Diagnostic, failure, warning } from "@po-profiles/profile-diagnostics";
import { stringify } from "smol-toml";
import { isTable, type Settings } from "../agent-settings.ts";
import type { Agent, AgentModel, Plan } from "../agent.ts";
import { optionValues, passedFlags, passedOptions, passedWords, withoutOptions } from "../passed-options.ts";
import { privatePath } from "../private-files.ts";
import { checkResume } from "./codex-resume.ts";
import { APPROVAL, SANDBOX, sandboxFor, sandboxNotice } from "./codex-sandbox.ts";
import {
  type CodexSettings,
  CONFIG,
  passedSettings,
  PROFILE,
  readCodexSettings,
  rescueSaved,
} from "./codex-settings.ts";

const TEXT = "developer_instructions";
const SETS_TEXT = /^\s*developer_instructions\s*=/;
const PROVIDER = "po-profiles";
const PROFILE_ENDING = ".config.toml";
/** Linux's limit on one argument, which includes its closing NUL. */
const MAX_ARGUMENT_BYTES = 128 * 1024;

const OPTIONS_WITH_VALUE = [
  ...[CONFIG, PROFILE, SANDBOX, APPROVAL].flat(),
  ..."--model -m --cd -C --image -i --add-dir --enable --disable --local-provider --color".split(" "),
  ..."--output-schema --output-last-message -o --thread-source --cyber-access-program".split(" "),
];
/** Subcommands that hold no conversation, and refuse a profile. */
const CHORES = ["login", "logout", "plugin", "completion", "update", "doctor", "features", "help"];

export const codex: Agent = {
  title: "Codex",
  backends: ["openai"],
  runsElsewhere: ["--cloud", "--remote"],
  takes: (setting) => setting === "reasoningEffort",
  choosesModel: (args) =>
    optionValues(args, ["--model", "-m", "--local-provider"]).length > 0 ||
    passedFlags(args, ["--oss"]).length > 0 ||
    ["model", "model_provider"].some((key) => key in passedSettings(args)),
  async plan(launch) {
    const { persona, limits, model, args } = launch;
    const words = passedWords(args, OPTIONS_WITH_VALUE);
    if (CHORES.includes(words[0] ?? "")) return { args };
    const modelArgs = model ? asArguments(modelSettings(model)) : [];
    if (!persona) return { args: [...modelArgs, ...args] };

    const own = readCodexSettings(launch);
    const isExec = words[0] === "exec" || words[0] === "e";
    const [command = "", word] = words.slice(isExec ? 1 : 0);
    const provider = model?.endpoint ? PROVIDER : (own.merged["model_provider"] ?? "openai");
    const resumeNotices = ["resume", "fork"].includes(command)
      ? await checkResume(launch, own, { word, isExec, provider })
      : [];
    const ownText = own.merged[TEXT];
    const text = typeof ownText === "string" && ownText ? `${ownText}\n\n${persona.text}` : persona.text;
    // A resumed conversation ignores the text, but a new one that is begun from inside it does not.
    const obstacle = whyNoProfile(own, args, words[0], isExec);
    const carrier = obstacle ? inArgument(text, obstacle) : inProfile(text, own);

    // The last `-c` wins, so the user's go after the model profile's effort, and before the limits.
    const passed = passedOptions(args, CONFIG);
    const ownArgs = passed.flatMap(({ value }) => (SETS_TEXT.test(value) ? [] : ["-c", value]));
    const limitArgs = limits ? asArguments(sandboxFor(limits, args, own)) : [];
    const rest = withoutOptions(args, [...passed, ...(obstacle ? [] : passedOptions(args, PROFILE))]);
    return {
      args: [...carrier.args, ...modelArgs, ...ownArgs, ...limitArgs, ...rest],
      files: carrier.files,
      notices: [
        ...resumeNotices,
        ...(carrier.notices ?? []),
        ...untrustedText(own),
        ...(limits ? [sandboxNotice(limits)] : []),
      ],
    };
  },
};

/** A provider of our own has no part in the user's login, so Codex sends it only the key that `env_key` names. */
function modelSettings({ id, model, reasoningEffort, endpoint, apiKeyEnv }: AgentModel): Settings {
  const provider = endpoint && {
    name: id,
    base_url: endpoint.baseURL,
    env_key: apiKeyEnv,
    query_params: endpoint.defaultQuery,
  };
  return {
    model,
    model_reasoning_effort: reasoningEffort,
    ...(provider && { model_provider: PROVIDER, [`model_providers.${PROVIDER}`]: provider }),
  };
}

/**
 * Keeps the text off the command line by putting it in a Codex profile, which is a file. Codex loads only one
 * profile, so the user's own is copied into ours.
 */
function inProfile(text: string, { home, profile, savesIn }: CodexSettings): Plan {
  const path = privatePath(PROFILE_ENDING, home);
  const written = stringify({ ...profile, [TEXT]: text });
  return {
    args: ["--profile", basename(path, PROFILE_ENDING)],
    files: [{ path, text: written, rescue: () => rescueSaved(path, written, savesIn) }],
  };
}

/** Why Codex would not take the text from a profile, if it would not. */
function whyNoProfile(
  own: CodexSettings,
  args: readonly string[],
  command: string | undefined,
  isExec: boolean,
): string | undefined {
  if (passedFlags(args, ["--ignore-user-config"]).length > 0) return "with --ignore-user-config";
  if (command === "app-server") return "for app-server";
  // In a terminal, the user may trust the project at Codex's first question.
  const mayBeTrusted = !isExec && !own.isDistrusted;
  const isOutranked = own.project.some(
    ({ isTrusted, settings }) => TEXT in settings && (isTrusted || mayBeTrusted),
  );
  return isOutranked ? `where the project sets ${TEXT}` : undefined;
}

function inArgument(text: string, obstacle: string): Plan {
  const args = asArguments({ [TEXT]: text });
  const cause = `${obstacle}, Codex takes the persona only as an argument`;
  const hint = obstacle.includes(TEXT)
    ? "move the project's instructions to its AGENTS.md"
    : "start Codex without that";
  if (args.some((arg) => Buffer.byteLength(arg) >= MAX_ARGUMENT_BYTES))
    throw failure("host-unsupported", {
      message: `${cause}, and this one is over the limit of 128 KiB`,
      hint,
    });
  return {
    args,
    notices: [warning("host-unsupported", { message: `${cause}, which shows in the process list`, hint })],
  };
}

function untrustedText({ project }: CodexSettings): Diagnostic[] {
  const message = `this ${TEXT} is left out, because Codex's settings do not list the project as trusted`;
  return project
    .filter(({ isTrusted, settings }) => !isTrusted && TEXT in settings)
    .map(({ file }) =>
      warning("host-unsupported", { file, message, hint: "trust it in Codex, and launch again" }),
    );
}

function asArguments(settings: Settings): string[] {
  return pairsOf(settings, (key) => key).flatMap((pair) => ["-c", pair]);
}

/** `KEY=VALUE` in TOML, with a table on one line. */
function pairsOf(settings: Settings, spell: (key: string) => string): string[] {
  const inline = (value: unknown): string =>
    isTable(value)
      ? `{${pairsOf(value, inline).join()}}`
      : stringify({ v: value }).slice("v = ".length).trimEnd();
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : `${spell(key)}=${inline(value)}`,
  );
}
