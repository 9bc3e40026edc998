import type { Command } from "commander";
import { withJsonFlags } from "../flags.ts";
import { lazily } from "./lazily.ts";

export function definePrefill(program: Command): void {
  const prefill = program.command("prefill").description("list, show and edit prefill examples");
  withJsonFlags(prefill.command("list").description("list the examples and bindings")).action(
    lazily(async () => (await import("../commands/examples.ts")).listExamples),
  );
  withJsonFlags(prefill.command("show").description("show an example").argument("<example>")).action(
    lazily(async () => (await import("../commands/examples.ts")).showExample),
  );
}
