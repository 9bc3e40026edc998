import type { Command } from "commander";
import { type JsonFlags, type TrustFlags, withJsonFlags, withTrustFlag } from "../flags.ts";
import { openHost } from "../host.ts";
import { count, noteScopesBelow, printDiagnostics, printJson, printLines } from "../terminal/print.ts";
import { onceOrWatch, type WatchFlags, withWatchFlag } from "./once-or-watch.ts";

export function defineCheck(program: Command): void {
  withWatchFlag(withJsonFlags(withTrustFlag(program.command("check"))))
    .description("report every problem in every source")
    .option("--strict", "fail on warnings too")
    .action(check);
}

async function check(
  flags: JsonFlags & TrustFlags & WatchFlags & { readonly strict?: boolean },
): Promise<void> {
  await onceOrWatch(
    flags,
    async (fs) => {
      const { runtime, libraryWarnings } = openHost(flags, fs);
      return [...(await runtime.check()), ...libraryWarnings];
    },
    (diagnostics) => {
      const errors = diagnostics.filter(({ severity }) => severity === "error").length;
      const warnings = diagnostics.length - errors;
      if (flags.json) printJson(diagnostics, flags);
      else {
        printDiagnostics(diagnostics);
        printLines([
          diagnostics.length === 0
            ? "No problems."
            : `${count(errors, "error")}, ${count(warnings, "warning")}.`,
        ]);
        noteScopesBelow();
      }
      process.exitCode = errors > 0 || (flags.strict && warnings > 0) ? 1 : 0;
    },
  );
}
