import type { PreparedRequest, ProfileRuntime, Reply } from "@po-profiles/profile-runtime";
import { asProfileError, prepareForUser, type Problem, warning } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { requestOf, type SelectionFlags, withSelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics, printJson, printText } from "../terminal/print.ts";
import { stopProgress, withProgress } from "../terminal/progress.ts";
import { type InputFlags, promptOf } from "./run-input.ts";

interface RunFlags extends SelectionFlags, InputFlags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** The call worked, but a script should not take its reply for an answer. */
const INCOMPLETE = 3;
/** What a shell reports for a command that Ctrl-C ended. */
const INTERRUPTED = 130;

export function defineRun(program: Command): void {
  withSelectionFlags(program.command("run"))
    .description("send a prompt to the model, and stream the reply")
    .argument("[text]", "the prompt; piped input is added after it, or is the whole prompt")
    .option("--prompt-file <file>", "read the prompt from a file, whose front matter may set default_profile")
    .option("--no-stdin", "leave standard input unread, as inside a while-read loop")
    .option("--dry-run", "print the prepared request as JSON, and send nothing")
    .option("--json", "print the whole reply as JSON, with its usage and finish reason")
    .action(run);
}

async function run(text: string | undefined, flags: RunFlags): Promise<void> {
  const { runtime, options, libraryWarnings } = openHost(flags);
  const prompt = await promptOf(runtime, text, flags);
  const prepared = await withProgress("Reading", prepareForUser(options, { ...requestOf(flags), prompt }));
  printDiagnostics([...libraryWarnings, ...prepared.diagnostics]);
  if (flags.dryRun) return printJson(prepared, {});

  const reply = await untilInterrupted((signal) =>
    withProgress(
      "Waiting for the model",
      flags.json ? runtime.execute(prepared, { signal }) : streamReply(runtime, prepared, signal),
    ),
  );
  if (!reply) return;
  if (flags.json) printJson(reply, {});
  printDiagnostics(reply.diagnostics ?? []);
  const shortfall = shortfallOf(reply);
  if (!shortfall) return;
  printDiagnostics([warning("reply-incomplete", shortfall)]);
  process.exitCode = INCOMPLETE;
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

/** The reply, or null after Ctrl-C. */
async function untilInterrupted(work: (signal: AbortSignal) => Promise<Reply>): Promise<Reply | null> {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  process.once("SIGINT", interrupt);
  try {
    return await work(controller.signal);
  } catch (thrown) {
    if (!controller.signal.aborted) throw thrown;
    printDiagnostics(asProfileError(thrown).diagnostics);
    process.exitCode = INTERRUPTED;
    return null;
  } finally {
    process.off("SIGINT", interrupt);
  }
}

function shortfallOf({ text, finishReason }: Reply): Problem | null {
  return {
    length: {
      message: "the reply was stopped by the token limit",
      hint: "raise max_tokens in the model profile, or shorten the prompt",
    },
    refusal: { message: "the model or its provider declined to answer" },
    other: { message: "the model stopped without ending its turn" },
    stop: text.trim() === "" ? { message: "the reply is empty" } : null,
  }[finishReason];
}
