import { failure } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-runtime";
import { type JsonFlags, requestOf, type SelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printText } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";

export async function prompt(name: string | undefined, flags: SelectionFlags & JsonFlags): Promise<void> {
  await printPersona(name, flags, ({ text }) => printText(`${text}\n`));
}

/** Runs the persona stage alone, so that a broken model profile or example does not stand in the way. */
export async function printPersona(
  name: string | undefined,
  flags: SelectionFlags & JsonFlags,
  print: (persona: Persona) => void,
): Promise<void> {
  const request = requestOf(flags, name);
  const result = await withProgress("Reading personas", openHost(flags).runtime.inspectPersona(request));
  printDiagnostics(result.diagnostics);
  if (flags.json) printJson(result, flags);
  else if (result.persona) print(result.persona);
  else if (request.profile !== null) {
    throw failure("profile-not-found", {
      message: "nothing names a persona",
      hint: "give a name, or set PO_PROFILE or defaultProfile",
    });
  }
}
