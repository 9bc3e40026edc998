import type { Persona, ProfileRuntime, ResolveRequest } from "@po-profiles/profile-runtime";
import { failure, personaToPrint } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { type JsonFlags, requestOf, type SelectionFlags, withPersonaArgument } from "../flags.ts";
import { optionsOf } from "../host.ts";
import { printDiagnostics, printJson, printText } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";

export function definePrompt(program: Command): void {
  withPersonaArgument(program.command("prompt"))
    .description("print a persona's text alone")
    .action((name: string | undefined, flags: SelectionFlags & JsonFlags) =>
      printPersona(
        requestOf(flags, name),
        flags,
        // The text goes on to a model, so a persona that awaits approval is refused, and not only warned of.
        (request) => personaToPrint(optionsOf(flags), request),
        ({ text }) => printText(`${text}\n`),
      ),
    );
}

/** Runs the persona stage alone, so that a broken model profile or example does not stand in the way. */
export async function printPersona(
  request: ResolveRequest,
  flags: JsonFlags,
  read: (request: ResolveRequest) => ReturnType<ProfileRuntime["inspectPersona"]>,
  print: (persona: Persona) => void,
): Promise<void> {
  const result = await withProgress("Reading personas", read(request));
  printDiagnostics(result.diagnostics);
  if (flags.json) printJson(result, flags);
  else if (result.persona) print(result.persona);
  else if (request.profile !== null) {
    throw failure("profile-not-found", {
      message: "no persona is selected",
      hint: 'give a name, or choose one with "po-profiles use"',
    });
  }
}
