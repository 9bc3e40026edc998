import { join, relative } from "node:path";
import type { Diagnostic, ProfileError } from "@po-profiles/profile-runtime";
import {
  escapeBody,
  escapeLine,
  isInside,
  isMapping,
  paintDiagnostic,
  processHome,
  scopesBelow,
  withCommandHint,
} from "@po-profiles/profile-runtime/adapter";
import type { JsonFlags } from "../flags.ts";
import { paint } from "./style.ts";

export const HIDDEN = "<hidden>";

/** A reader that has seen enough, such as `head`, is no failure. Nor may a lost message end a child's run. */
export function surviveClosedOutputs(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => {
    if (code !== "EPIPE") {
      process.stderr.write(`error: cannot write the output (${code})\n`);
      process.exitCode = 1;
    }
    // A command that awaits its own write gets the time to report the failure.
    setImmediate(() => process.exit());
  });
}

/** Waits until the system has taken all of the text. False if it would not. */
export function printWhole(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

/** The lines must be escaped already: they may hold colour. */
export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}

/** Plain lines, which may hold users' text. */
export function say(...lines: readonly string[]): void {
  printLines(lines.map(escapeLine));
}

/** Users' text, exactly as it is for a pipe, and with its controls spelled out for a terminal. */
export function printText(text: string): void {
  process.stdout.write(process.stdout.isTTY ? escapeBody(text) : text);
}

export function printJson(result: unknown, flags: JsonFlags): void {
  printLines([jsonText(result, flags)]);
}

/** A result of the library's, with the command's hints, and with no env value unless they are asked for. */
export function jsonText(result: unknown, { showValues }: JsonFlags): string {
  const replace = (key: string, value: unknown): unknown => {
    if (key === "hint" && typeof value === "string") return withCommandHint({ hint: value }).hint;
    if (key === "error" && isMapping(value)) return { ...value, message: rewordedMessage(value) };
    if (key !== "env" || !isMapping(value) || showValues) return value;
    return Object.fromEntries(Object.keys(value).map((name) => [name, HIDDEN]));
  };
  // JSON leaves some terminal controls as they are. Ours are JSON escapes too, so the value stays the same.
  return escapeBody(JSON.stringify(result, replace, 2));
}

/** An error's message ends in the hint of its first diagnostic. */
function rewordedMessage({ message, diagnostics }: Partial<ProfileError>): string | undefined {
  const cause = diagnostics?.[0];
  return cause?.hint ? message?.replace(cause.hint, () => withCommandHint(cause).hint ?? "") : message;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const lines = diagnostics.map((diagnostic) => {
    const { file, severity } = diagnostic;
    const colour = (label: string): string =>
      paint(severity === "error" ? "red" : "yellow", label, process.stderr);
    return `${paintDiagnostic({ ...withCommandHint(diagnostic), file: file && shortPath(file) }, colour)}\n`;
  });
  if (lines.length > 0) process.stderr.write(lines.join(""));
}

/** A path as a person here would type it. */
export function shortPath(path: string): string {
  const [cwd, home] = [process.cwd(), processHome()];
  const isAtHome = home !== null && isInside(home, path);
  // Below the working folder is shortest, unless that would turn `~/.po` into what looks like a repository's `.po`.
  if (isInside(cwd, path) && !(isAtHome && isInside(cwd, home))) return relative(cwd, path) || ".";
  return homePath(path);
}

/** A whole path, with `~` for the home folder. */
export function homePath(path: string): string {
  const home = processHome();
  return home !== null && isInside(home, path) ? join("~", relative(home, path)) : path;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

const MAX_NAMED_FOLDERS = 5;

/** For a command that a person could take to cover a whole monorepo. */
export function noteScopesBelow(): void {
  const folders = scopesBelow().map(shortPath).toSorted();
  if (folders.length === 0) return;
  const more = folders.length > MAX_NAMED_FOLDERS ? ` and ${folders.length - MAX_NAMED_FOLDERS} more` : "";
  const named = escapeLine(folders.slice(0, MAX_NAMED_FOLDERS).join(", "));
  process.stderr.write(`Not covered: the .po of ${named}${more}. Run this there too, with -C FOLDER.\n`);
}
