import { escapeLine } from "@po-profiles/profile-diagnostics";
import type { ProfileRuntime } from "@po-profiles/profile-runtime";
import type { Command, Option } from "commander";
import { enterFolder, openHost } from "../host.ts";
import { printLines } from "../terminal/print.ts";

type Names = readonly string[];

// By the placeholder of the argument or the flag's value, so that a new command needs no rule here.
const LIVE_NAMES: Readonly<Record<string, (runtime: ProfileRuntime) => Promise<Names>>> = {
  persona: (runtime) => runtime.listNames(),
  model: async (runtime) => (await runtime.listModels()).map(({ id }) => id),
  example: async (runtime) =>
    (await runtime.listExamples()).libraries.flatMap(({ profiles }) => profiles.map(({ id }) => id)),
  binding: async (runtime) =>
    (await runtime.listExamples()).libraries.flatMap(({ bindings }) => bindings.map(({ id }) => id)),
};

/** Prints what could complete the last of the words, one a line. */
export async function printCompletions(program: Command, words: Names): Promise<void> {
  // bash splits `--profile=wr` into three words; the other shells keep it whole.
  const before = words.slice(0, -1).filter((word) => word !== "=");
  const last = words.at(-1) === "=" ? "" : (words.at(-1) ?? "");
  const joined = /^--[^=]+=/.exec(last)?.[0] ?? "";
  const current = last.slice(joined.length);

  const names = await candidates(program, joined ? [...before, joined.slice(0, -1)] : before, current);
  printLines(
    [...new Set(names)]
      .filter((name) => name.startsWith(current) && escapeLine(name) === name)
      .map((name) => joined + name),
  );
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
  const argument = command.registeredArguments[position];
  return argument?.argChoices ?? liveNames(argument?.name());
}

async function liveNames(placeholder = ""): Promise<Names> {
  return (await LIVE_NAMES[placeholder]?.(openHost({}).runtime)) ?? [];
}
