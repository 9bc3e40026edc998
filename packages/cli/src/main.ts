import { ProfileError } from "@po-profiles/profile-runtime";
import { escapeBody } from "@po-profiles/profile-runtime/adapter";
import { CommanderError } from "commander";
import { createProgram, spelledOut } from "./program.ts";
import { printDiagnostics, surviveClosedOutputs } from "./terminal/print.ts";
import { stopProgress } from "./terminal/progress.ts";

/** Runs the command, and sets the exit code: 0, 1 for a failure, or 2 for wrong usage. */
export async function main(given: readonly string[]): Promise<void> {
  surviveClosedOutputs();
  try {
    const args = spelledOut(given);
    await (await createProgram(args)).parseAsync(args, { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : 2;
    else if (thrown instanceof ProfileError) {
      process.exitCode = thrown.code === "invalid-option" ? 2 : 1;
      printDiagnostics(thrown.diagnostics);
    } else {
      process.exitCode = 1;
      process.stderr.write(`unexpected error: ${escapeBody(String(thrown))}\n`);
    }
  } finally {
    stopProgress();
  }
}
