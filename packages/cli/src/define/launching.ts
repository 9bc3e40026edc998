import type { Command } from "commander";

export function defineLaunching(program: Command): void {
  program.commandsGroup("Running:");
}
