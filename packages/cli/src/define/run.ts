import type { Command } from "commander";

export function defineRun(program: Command): void {
  program.commandsGroup("Running:");
}
