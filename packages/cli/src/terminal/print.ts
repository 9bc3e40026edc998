import { join, relative } from "node:path";
import { processHome } from "@po-profiles/profile-config";
import { isInside } from "@po-profiles/profile-confinement";
import { type Diagnostic, escapeBody, formatDiagnostic } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import { withCommandHint } from "@po-profiles/profile-runtime/adapter";
import type { JsonFlags } from "../flags.ts";
import { paint } from "./style.ts";

export const HIDDEN = "<hidden>";

/** The lines must be escaped already: they may hold colour. */
export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}

/** Users' text, exactly as it is for a pipe, and with its controls spelled out for a terminal. */
export function printText(text: string): void {
  process.stdout.write(process.stdout.isTTY ? escapeBody(text) : text);
}

export function printJson(result: unknown, { showValues }: JsonFlags): void {
  const hideValues = (key: string, value: unknown): unknown =>
    key === "env" && isMapping(value) && !showValues
      ? Object.fromEntries(Object.keys(value).map((name) => [name, HIDDEN]))
      : value;
  // JSON leaves some terminal controls as they are. Ours are JSON escapes too, so the value stays the same.
  printLines([escapeBody(JSON.stringify(result, hideValues, 2))]);
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const lines = diagnostics.map((diagnostic) => {
    const { file, severity } = diagnostic;
    const colour = (label: string): string =>
      paint(severity === "error" ? "red" : "yellow", label, process.stderr);
    return `${formatDiagnostic({ ...withCommandHint(diagnostic), file: file && shortPath(file) }, colour)}\n`;
  });
  if (lines.length > 0) process.stderr.write(lines.join(""));
}

/** A path as a person here would type it. */
export function shortPath(path: string): string {
  const [cwd, home] = [process.cwd(), processHome()];
  const isAtHome = home !== null && isInside(home, path);
  // Below the working folder is shortest, unless that would turn `~/.po` into what looks like a repository's `.po`.
  if (isInside(cwd, path) && !(isAtHome && isInside(cwd, home))) return relative(cwd, path) || ".";
  return isAtHome ? join("~", relative(home, path)) : path;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
