import { type Command, Option } from "commander";
import { prompt } from "../commands/prompt.ts";
import { withJsonFlags, withSelectionFlags, withTrustFlag } from "../flags.ts";
import { lazily } from "./lazily.ts";

const WATCH = ["--watch", "run again whenever the answer changes"] as const;

export function definePersonas(program: Command): void {
  const selecting = (name: string, description: string): Command =>
    withJsonFlags(
      withSelectionFlags(
        program.command(name).description(description).argument("[persona]", "the same as --profile"),
      ),
    );

  program.commandsGroup("Reading:");
  withJsonFlags(withTrustFlag(program.command("list").description("list the personas"))).action(
    lazily(async () => (await import("../commands/list.ts")).list),
  );
  selecting("show", "show a persona").action(lazily(async () => (await import("../commands/show.ts")).show));
  selecting("explain", "show what wins at each stage, and why")
    .option(...WATCH)
    .action(lazily(async () => (await import("../commands/explain.ts")).explain));
  // Scripts wait on this one at every launch, so it is not loaded in a second step.
  selecting("prompt", "print a persona's text alone").action(prompt);
  withJsonFlags(withTrustFlag(program.command("check").description("report every problem in every source")))
    .option("--strict", "fail on warnings too")
    .option(...WATCH)
    .action(lazily(async () => (await import("../commands/check.ts")).check));
}

export function defineTrust(program: Command): void {
  withJsonFlags(program.command("trust").description("review and approve what this repository asks for"))
    .option("-y, --yes", "approve without asking")
    .addOption(new Option("--revoke", "forget this repository's approvals").conflicts("yes"))
    .action(lazily(async () => (await import("../commands/trust.ts")).trust));
}

export function defineModels(program: Command): void {
  const models = program.command("models").description("list and show model profiles, and choose a default");
  withJsonFlags(withTrustFlag(models.command("list").description("list the model profiles"))).action(
    lazily(async () => (await import("../commands/models.ts")).listModels),
  );
  withJsonFlags(
    withTrustFlag(models.command("show").description("show a model profile").argument("<model>")),
  ).action(lazily(async () => (await import("../commands/models.ts")).showModel));
  models
    .command("default")
    .description('show or set the model profile that "run" uses where nothing else names one')
    .argument("[model]")
    .option("--clear", "have no default")
    .action(lazily(async () => (await import("../commands/models.ts")).chooseDefaultModel));
}
