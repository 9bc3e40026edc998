import type { Command } from "commander";
import { type JsonFlags, requestOf, type SelectionFlags, withPersonaArgument } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printLines } from "../terminal/print.ts";
import { renderExplanation } from "../terminal/render-explanation.ts";
import { onceOrWatch, type WatchFlags, withWatchFlag } from "./once-or-watch.ts";

export function defineExplain(program: Command): void {
  withWatchFlag(withPersonaArgument(program.command("explain")))
    .description("show what wins at each stage, and why")
    .action(explain);
}

async function explain(
  name: string | undefined,
  flags: SelectionFlags & JsonFlags & WatchFlags,
): Promise<void> {
  const request = requestOf(flags, name);
  await onceOrWatch(
    flags,
    async (fs) => {
      const { runtime, libraryWarnings } = openHost(flags, fs);
      return { explanation: await runtime.explain(request), libraryWarnings };
    },
    ({ explanation, libraryWarnings }) => {
      if (flags.json) printJson(explanation, flags);
      else printLines(renderExplanation(explanation));
      printDiagnostics([...(explanation.error ?? explanation.resolution).diagnostics, ...libraryWarnings]);
      process.exitCode = explanation.error ? 1 : 0;
    },
  );
}
