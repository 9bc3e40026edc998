import { escapeBody } from "@po-profiles/profile-runtime/adapter";
import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { definePrompt } from "./commands/prompt.ts";
import { withSelectionFlags } from "./flags.ts";
import { enterFolder } from "./host.ts";

type Define = (program: Command) => void;

/** Under each heading of the help: the names of some commands, and the module that defines and runs them. */
const COMMANDS: Readonly<Record<string, Readonly<Record<string, () => Promise<Define>>>>> = {
  "Reading:": {
    list: async () => (await import("./commands/list.ts")).defineList,
    show: async () => (await import("./commands/show.ts")).defineShow,
    explain: async () => (await import("./commands/explain.ts")).defineExplain,
    // Scripts wait on this one at every launch, so it is not loaded in a second step.
    prompt: async () => definePrompt,
    check: async () => (await import("./commands/check.ts")).defineCheck,
  },
  "Choosing:": {
    use: async () => (await import("./commands/use.ts")).defineUse,
    trust: async () => (await import("./commands/trust.ts")).defineTrust,
    models: async () => (await import("./commands/models.ts")).defineModels,
  },
  "Authoring:": {
    "init new": async () => (await import("./commands/author.ts")).defineAuthoring,
    prefill: async () => (await import("./commands/examples.ts")).definePrefill,
  },
  "Collections:": {
    "add install update remove collections import": async () =>
      (await import("./commands/collections.ts")).defineCollections,
  },
  "Running:": {
    run: async () => (await import("./commands/run.ts")).defineRun,
    exec: async () => (await import("./commands/exec.ts")).defineExec,
    launch: async () => (await import("./commands/launch.ts")).defineLaunch,
  },
  "Other:": {
    "completion __complete": async () => {
      const { defineCompletion } = await import("./commands/completion.ts");
      return (program) => defineCompletion(program, createProgram);
    },
  },
};

const TAKES_A_VALUE = new Set(["-C", "--profile", "--model-profile", "--prefill"]);

/** Loads the one command that the arguments name. Where they name none, it loads all, for help and suggestions. */
export async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("po-profiles")
    .description(
      "Who an agent is, which model it runs on and which example opens the conversation, from plain files.",
    )
    .version(manifest.version)
    .option("-C <dir>", "run as if started in this folder")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(escapeBody(text)) })
    .hook("preAction", applyLeadingFlags);
  withSelectionFlags(program);

  const at = commandIndex(args);
  const wantsHelp = args.slice(0, at).some((arg) => arg === "--help" || arg === "-h");
  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([names, load]) => ({ heading, names: names.split(" "), load })),
  );
  const named = all.find(({ names }) => !wantsHelp && names.includes(args[at] ?? ""));
  for (const { heading, load } of named ? [named] : all) (await load())(program.commandsGroup(heading));
  return program.helpCommand(true);
}

/** `--profile writer --explain` stands for `explain --profile writer`, and a bare `prefill` for its menu. */
export function spelledOut(args: readonly string[]): readonly string[] {
  const at = commandIndex(args);
  // As a default subcommand, the menu would swallow a mistyped name.
  if (args[at] === "prefill" && args.length === at + 1) return [...args, "menu"];
  if (!args.slice(0, at).includes("--explain")) return args;
  const start = args[0] === "-C" ? 2 : args[0]?.startsWith("-C") ? 1 : 0;
  return args.filter((arg) => arg !== "--explain").toSpliced(start, 0, "explain");
}

function commandIndex(args: readonly string[]): number {
  let at = 0;
  while (args[at]?.startsWith("-")) at += TAKES_A_VALUE.has(args[at] ?? "") ? 2 : 1;
  return at;
}

/** A selection flag before the command counts as the command's own, unless that has it too. */
function applyLeadingFlags(program: Command, command: Command): void {
  const { C: folder, ...selection } = program.opts<{ C?: string; [flag: string]: unknown }>();
  for (const [key, value] of Object.entries(selection)) {
    const flagOf = ({ options }: Command): string | undefined =>
      options.find((option) => option.attributeName() === key && option.negate === (value === false))?.long;
    if (!flagOf(command)) command.error(`error: "${command.name()}" does not take ${flagOf(program)}`);
    if (command.getOptionValueSource(key) !== "cli") command.setOptionValue(key, value);
  }
  enterFolder(folder);
}
