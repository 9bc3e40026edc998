import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import type { ProfileRuntime } from "@po-profiles/profile-runtime";
import { Argument, type Command, type Option } from "commander";
import { enterFolder, openHost } from "../host.ts";
import { SCRIPTS } from "../terminal/completion-scripts.ts";
import { printLines } from "../terminal/print.ts";

type Names = readonly string[];

const collectionNames = async (): Promise<Names> =>
  (await import("@po-profiles/profile-authoring")).collectionNames();

// By the placeholder of the argument or the flag's value, so that a new command needs no rule here.
const LIVE_NAMES: Readonly<Record<string, (runtime: ProfileRuntime) => Promise<Names>>> = {
  persona: (runtime) => runtime.listNames(),
  model: async (runtime) => (await runtime.listModels()).map(({ id }) => id),
  example: async (runtime) =>
    (await runtime.listExamples()).libraries.flatMap(({ profiles }) => profiles.map(({ id }) => id)),
  binding: async (runtime) =>
    (await runtime.listExamples()).libraries.flatMap(({ bindings }) => bindings.map(({ id }) => id)),
  collection: collectionNames,
  collections: collectionNames,
};

/** `programFor` gives the program with the command that the words name. */
export function defineCompletion(program: Command, programFor: (words: Names) => Promise<Command>): void {
  program
    .command("completion")
    .description("print a completion script for a shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(SCRIPTS[shell]));
  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action(async (words: Names) => {
      // bash splits `--profile=wr` into three words; the other shells keep it whole.
      const before = words.slice(0, -1).filter((word) => word !== "=");
      const last = words.at(-1) === "=" ? "" : (words.at(-1) ?? "");
      printLines(await completions(await programFor(before), before, last));
    });
}

/** What could stand in place of the last word. */
async function completions(program: Command, before: Names, last: string): Promise<Names> {
  const flag = /^--[^=]+=/.exec(last)?.[0] ?? "";
  const current = last.slice(flag.length);
  const all = await candidates(program, flag ? [...before, flag.slice(0, -1)] : before, current);
  const names = [...new Set(all)].filter((name) => escapeLine(name) === name);
  const starting = names.filter((name) => name.startsWith(current));
  const matches = starting.length > 0 ? starting : names.filter((name) => name.includes(current));
  return matches.map((name) => flag + name);
}

async function candidates(program: Command, before: Names, current: string): Promise<Names> {
  let command = program;
  let awaiting: Option | undefined;
  let position = 0;
  for (const word of before) {
    if (word === "--") return [];
    if (awaiting) {
      if (awaiting.short === "-C") enterFolder(word);
      awaiting = undefined;
    } else if (word.startsWith("-")) {
      awaiting = command.options.find(
        ({ required, long, short }) => required && (long === word || short === word),
      );
    } else {
      const subcommand = command.commands.find((child) => child.name() === word);
      command = subcommand ?? command;
      position += subcommand ? 0 : 1;
    }
  }

  const help = command.createHelp();
  if (awaiting) return awaiting.argChoices ?? liveNames(/<(.+)>/.exec(awaiting.flags)?.[1]);
  if (current.startsWith("-"))
    return help.visibleOptions(command).flatMap(({ long, short }) => long ?? short ?? []);
  if (command.commands.length > 0) return help.visibleCommands(command).map((child) => child.name());
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  return argument?.argChoices ?? liveNames(argument?.name());
}

async function liveNames(placeholder = ""): Promise<Names> {
  return (await LIVE_NAMES[placeholder]?.(openHost({}).runtime)) ?? [];
}
