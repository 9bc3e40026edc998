import type { Diagnostic, Place } from "./diagnostic.ts";
import { escapeLine } from "./escape-controls.ts";

export function formatPlace({ file, line, column }: Place): string {
  return escapeLine([file, line, column].filter((part) => part !== undefined).join(":"));
}

/** `file:line:column severity code: message`, then the hint on a line of its own. Safe to print. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  return paintDiagnostic(diagnostic);
}

/** The same, with `severity code:` as `paint` gives it. */
export function paintDiagnostic(diagnostic: Diagnostic, paint: (label: string) => string = String): string {
  const { severity, code, message, hint } = diagnostic;
  const head = `${formatPlace(diagnostic)} ${paint(`${severity} ${code}:`)} ${escapeLine(message)}`;
  return head.trimStart() + (hint === undefined ? "" : `\n  hint: ${escapeLine(hint)}`);
}
