import { createProfileRuntime } from "@po-profiles/profile-runtime";
import type { Command } from "commander";
import { type JsonFlags, requestOf, type SelectionFlags, withPersonaArgument } from "../flags.ts";
import { optionsOf } from "../host.ts";
import { printLines } from "../terminal/print.ts";
import { renderPersona } from "../terminal/render-persona.ts";
import { printPersona } from "./prompt.ts";

export function defineShow(program: Command): void {
  withPersonaArgument(program.command("show"))
    .description("show a persona")
    .action((name: string | undefined, flags: SelectionFlags & JsonFlags) =>
      printPersona(
        requestOf(flags, name),
        flags,
        (request) => createProfileRuntime(optionsOf(flags)).inspectPersona(request),
        (persona) => printLines(renderPersona(persona, flags)),
      ),
    );
}
