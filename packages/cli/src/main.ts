import { escapeBody, ProfileError } from "@po-profiles/profile-diagnostics";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";
import { printDiagnostics } from "./terminal/print.ts";
import { stopProgress } from "./terminal/progress.ts";

/** Runs the command, and sets the exit code: 0, 1 for a failure, or 2 for wrong usage. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(spelledOut(args), { from: "user" });
  } catch (thrown) {
    process.exitCode = exitCodeOf(thrown);
    if (thrown instanceof ProfileError) printDiagnostics(thrown.diagnostics);
    else if (!(thrown instanceof CommanderError))
      process.stderr.write(`unexpected error: ${escapeBody(String(thrown))}\n`);
  } finally {
    stopProgress();
  }
}

function exitCodeOf(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : 2;
  return thrown instanceof ProfileError && thrown.code === "invalid-option" ? 2 : 1;
}

/** `--profile writer --explain` stands for `explain --profile writer`, and a bare `prefill` for its menu. */
function spelledOut(args: readonly string[]): readonly string[] {
  const start = args[0] === "-C" ? 2 : args[0]?.startsWith("-C") ? 1 : 0;
  if (args[start] === "prefill" && args.length === start + 1) return [...args, "menu"];
  if (!args[start]?.startsWith("--") || !args.includes("--explain")) return args;
  return args.filter((arg) => arg !== "--explain").toSpliced(start, 0, "explain");
}
