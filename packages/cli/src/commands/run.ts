import { type Diagnostic, ProfileError, warning } from "@po-profiles/profile-diagnostics";
import type { PreparedRequest, ProfileRuntime, Reply } from "@po-profiles/profile-runtime";
import { requestOf, type SelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printText } from "../terminal/print.ts";
import { stopProgress, withProgress } from "../terminal/progress.ts";
import { promptOf } from "./run-input.ts";

interface RunFlags extends SelectionFlags {
  readonly promptFile?: string;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** What a shell reports for a command that Ctrl-C ended. */
const INTERRUPTED = 130;

export async function run(text: string | undefined, flags: RunFlags): Promise<void> {
  const { runtime, libraryWarnings } = openHost(flags);
  const prompt = await promptOf(runtime, text, flags.promptFile);
  const prepared = await withProgress("Reading", runtime.prepare({ ...requestOf(flags), prompt }));
  printDiagnostics([...libraryWarnings, ...prepared.diagnostics]);
  if (flags.dryRun) return printJson(prepared, {});

  const reply = await untilInterrupted((signal) =>
    withProgress(
      "Waiting for the model",
      flags.json ? runtime.execute(prepared, { signal }) : streamReply(runtime, prepared, signal),
    ),
  );
  if (flags.json) printJson(reply, {});
  printDiagnostics(shortfalls(reply));
}

async function streamReply(
  runtime: ProfileRuntime,
  prepared: PreparedRequest,
  signal: AbortSignal,
): Promise<Reply> {
  let isLineOpen = false;
  const onText = (text: string): void => {
    stopProgress();
    printText(text);
    isLineOpen = !text.endsWith("\n");
  };
  try {
    return await runtime.execute(prepared, { onText, signal });
  } finally {
    if (isLineOpen) printText("\n");
  }
}

async function untilInterrupted(work: (signal: AbortSignal) => Promise<Reply>): Promise<Reply> {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  process.once("SIGINT", interrupt);
  try {
    return await work(controller.signal);
  } catch (thrown) {
    if (!(thrown instanceof ProfileError && thrown.code === "cancelled")) throw thrown;
    printDiagnostics(thrown.diagnostics);
    await new Promise((flushed) => process.stdout.write("", flushed));
    // An SDK's pause between retries would keep the process alive.
    return process.exit(INTERRUPTED);
  } finally {
    process.off("SIGINT", interrupt);
  }
}

function shortfalls({ text, finishReason }: Reply): Diagnostic[] {
  const problem = {
    length: {
      message: "the reply was stopped by the token limit",
      hint: "raise max_tokens in the model profile, or shorten the prompt",
    },
    refusal: { message: "the model or its provider declined to answer" },
    other: { message: "the model stopped without ending its turn" },
    stop: text === "" ? { message: "the reply is empty" } : null,
  }[finishReason];
  return problem ? [warning("reply-incomplete", problem)] : [];
}
