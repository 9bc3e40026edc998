import { type Command, Option } from "commander";
import { withJsonFlags } from "../flags.ts";
import { lazily } from "./lazily.ts";

export function definePrefill(program: Command): void {
  const prefill = program
    .command("prefill")
    .description("list, show and edit prefill examples; alone, it opens a menu");
  const reading = (): Promise<typeof import("../commands/examples.ts")> => import("../commands/examples.ts");
  const writing = (): Promise<typeof import("../commands/edit-examples.ts")> =>
    import("../commands/edit-examples.ts");

  withJsonFlags(prefill.command("list").description("list the examples and bindings")).action(
    lazily(async () => (await reading()).listExamples),
  );
  withJsonFlags(prefill.command("show").description("show an example").argument("<example>")).action(
    lazily(async () => (await reading()).showExample),
  );
  withContentFlags(prefill.command("create").description("create an example").argument("<id>")).action(
    lazily(async () => (await writing()).create),
  );
  withContentFlags(
    prefill
      .command("edit")
      .description("change an example; with no flag, in your editor")
      .argument("<example>"),
  ).action(lazily(async () => (await writing()).edit));
  prefill
    .command("bind")
    .description("use an example for a provider, or for one of its models")
    .argument("<example>")
    .requiredOption("--provider <name>", "the provider, as the host names it")
    .option("--model <id>", "one model of that provider, in place of all")
    .action(lazily(async () => (await writing()).bind));
  prefill
    .command("unbind")
    .description("remove a binding")
    .argument("<binding>")
    .action(lazily(async () => (await writing()).unbind));
  prefill
    .command("default")
    .description("show, set or clear the default example")
    .argument("[example]")
    .option("--clear", "have no default")
    .action(lazily(async () => (await writing()).setDefault));
  // As a default subcommand it would swallow a mistyped name, so a bare `prefill` is rewritten to it instead.
  prefill
    .command("menu")
    .description("search, preview, create, edit and bind in a terminal")
    .action(lazily(async () => (await writing()).menu));
}

function withContentFlags(command: Command): Command {
  command.option("--name <text>", "the display name").option("--description <text>", "a line about it");
  for (const role of ["user", "assistant"]) {
    command
      .option(`--${role} <text>`, `the ${role} message`)
      .addOption(new Option(`--${role}-file <file>`, `the ${role} message, from a file`).conflicts(role));
  }
  return command.option("--repository", "in the repository's library, in place of your own");
}
