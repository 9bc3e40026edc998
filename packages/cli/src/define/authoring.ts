import { Argument, type Command } from "commander";
import { lazily } from "./lazily.ts";

const PERSONAL = ["--personal", "write below ~/.po instead of in the repository"] as const;

export function defineAuthoring(program: Command): void {
  program.commandsGroup("Authoring:");
  program
    .command("init")
    .description("create .po/profiles.yaml, with roots for the personas that are here")
    .option(...PERSONAL)
    .action(lazily(async () => (await import("../commands/author.ts")).init));
  program
    .command("new")
    .description("create a persona")
    .argument("<name>")
    .option(...PERSONAL)
    .option("--from <persona>", "copy this persona's files")
    .action(lazily(async () => (await import("../commands/author.ts")).create));
}

export function defineCompletion(program: Command): void {
  program.commandsGroup("Other:");
  program
    .command("completion")
    .description("print a completion script for a shell")
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
    .action(lazily(async () => (await import("../completion/scripts.ts")).printScript));
  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action(async (words: string[]) =>
      (await import("../completion/complete.ts")).printCompletions(program, words),
    );
  program.helpCommand(true);
}
