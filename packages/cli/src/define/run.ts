import type { Command } from "commander";
import { withSelectionFlags } from "../flags.ts";
import { lazily } from "./lazily.ts";

export function defineRun(program: Command): void {
  program.commandsGroup("Running:");
  withSelectionFlags(
    program
      .command("run")
      .description("send a prompt to the model, and stream the reply")
      .argument("[text]", "the prompt; piped input is added after it, or is the whole prompt")
      .option(
        "--prompt-file <file>",
        "read the prompt from a file, whose front matter may set default_profile",
      ),
  )
    .option("--no-stdin", "leave standard input unread, as inside a while-read loop")
    .option("--dry-run", "print the prepared request as JSON, and send nothing")
    .option("--json", "print the whole reply as JSON, with its usage and finish reason")
    .action(lazily(async () => (await import("../commands/run.ts")).run));
}
