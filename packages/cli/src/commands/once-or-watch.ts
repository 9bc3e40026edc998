import type { FileSystem } from "@po-profiles/profile-runtime";
import { loadWatcher } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { printDiagnostics } from "../terminal/print.ts";
import { withProgress } from "../terminal/progress.ts";
import { paint } from "../terminal/style.ts";

export interface WatchFlags {
  readonly watch?: boolean;
}

export function withWatchFlag(command: Command): Command {
  return command.option("--watch", "run again whenever the answer changes");
}

/** Reads and prints once, or with `--watch` again at each different result, until it is interrupted. */
export async function onceOrWatch<Result>(
  { watch }: WatchFlags,
  read: (fs?: FileSystem) => Promise<Result>,
  print: (result: Result) => void,
): Promise<void> {
  if (!watch) return print(await withProgress("Reading", read()));
  const { watchReads } = await loadWatcher();
  await watchReads(
    {},
    (watched) => read(watched()),
    ({ value, error }) => {
      if (error) printDiagnostics(error.diagnostics);
      else if (value !== null) print(value);
      process.stderr.write(
        paint(
          "dim",
          `\nWatching since ${new Date().toTimeString().slice(0, 8)}. Ctrl-C stops.\n\n`,
          process.stderr,
        ),
      );
    },
  );
}
