import { Argument, type Command, Option } from "commander";
import { withSelectionFlags } from "../flags.ts";
import { lazily } from "./lazily.ts";

const AGENT_NAMES = ["claude", "codex", "opencode", "gemini", "pi"] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

export function defineLaunching(program: Command): void {
  program.commandsGroup("Running:");

  const exec = withSelectionFlags(program.command("exec"))
    .description("run a command with a persona's environment")
    .usage("[options] -- <command> [args...]")
    .argument("<command>", "the program, which is started with no shell")
    .argument("[args...]", "its arguments")
    .passThroughOptions()
    .action(lazily(async () => (await import("../commands/exec.ts")).exec));
  // A script may give every command the same selection, but only the persona's part of it matters here.
  for (const option of exec.options)
    option.hideHelp(["modelProfile", "prefill"].includes(option.attributeName()));

  withSelectionFlags(program.command("launch"))
    .description("start a coding agent as a persona")
    .usage("<agent> [options] [-- args...]")
    .addArgument(new Argument("<agent>", "the agent's command").choices(AGENT_NAMES))
    .argument("[args...]", "the agent's own arguments")
    .option("--dry-run", "print the plan, and start nothing")
    .addOption(new Option("--json", "print the plan as JSON, and start nothing").implies({ dryRun: true }))
    .option("--show-values", "show the plan's env values, which are hidden otherwise")
    .showHelpAfterError("(the agent's own arguments go after --)")
    .action(lazily(async () => (await import("../commands/launch.ts")).launch));
}
