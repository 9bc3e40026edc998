import { fstatSync } from "node:fs";
import type { ProfileRuntime, Prompt } from "@po-profiles/profile-runtime";
import { decodeText, failure, orNull, warning } from "@po-profiles/profile-runtime/adapter";
import { printDiagnostics } from "../terminal/print.ts";

const MAX_INPUT_MIB = 16;
const NOTICE_AFTER_MS = 2000;
const SOCKET_WAIT_MS = 1000;
const SOURCES = "give it as an argument, with --prompt-file, or on standard input";

export interface InputFlags {
  readonly promptFile?: string;
  /** False is `--no-stdin`. */
  readonly stdin?: boolean;
}

/** The instruction from the argument or the file, then a blank line, then standard input. Either may be missing. */
export async function promptOf(
  runtime: ProfileRuntime,
  text: string | undefined,
  { promptFile, stdin = true }: InputFlags,
): Promise<Prompt> {
  if (text !== undefined && promptFile !== undefined)
    throw failure("invalid-option", { message: "the prompt is given twice", hint: SOURCES });
  const hasInput = stdin && (text === "-" || !process.stdin.isTTY);
  if (promptFile === undefined && (text === undefined || text === "-")) {
    if (!hasInput) throw failure("invalid-option", { message: "there is no prompt", hint: SOURCES });
    return { text: await readInput({ isOptional: false }) };
  }

  const prompt = promptFile === undefined ? { text: text ?? "" } : await runtime.readPrompt(promptFile);
  const input = hasInput ? await readInput({ isOptional: true }) : "";
  if (input.trim() === "") return prompt;
  const instruction = prompt.text.trimEnd();
  return { ...prompt, text: instruction === "" ? input : `${instruction}\n\n${input}` };
}

async function readInput({ isOptional }: { readonly isOptional: boolean }): Promise<string> {
  // A program that starts us from Node gives a socket, and seldom closes it. A shell's pipe always ends.
  if (isOptional && fstatSync(0).isSocket() && !(await speaksWithin(SOCKET_WAIT_MS))) {
    process.stdin.destroy();
    const message = "standard input was silent for a second, so it is not sent";
    printDiagnostics([warning("input-skipped", { message, hint: "close it, or pass --no-stdin" })]);
    return "";
  }
  const bytes = await readToEnd(
    `Waiting for standard input to end${isOptional ? "; --no-stdin leaves it unread" : ""}.\n`,
  );
  const text = orNull(() => decodeText(bytes, ""));
  if (text !== null) return text;
  throw failure("invalid-option", {
    message: "standard input is not UTF-8 text",
    hint: "convert it to UTF-8",
  });
}

/** Whether standard input has something to read, or ends, in this time. */
function speaksWithin(milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    // On a busy machine the timer can be due before the input has been looked at.
    const timer = setTimeout(() => setImmediate(resolve, false), milliseconds);
    const spoke = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    process.stdin.once("readable", spoke).once("error", spoke);
  });
}

async function readToEnd(notice: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  let isTold = process.stdin.isTTY;
  const silence = setTimeout(() => {
    if (!isTold) process.stderr.write(notice);
    isTold = true;
  }, NOTICE_AFTER_MS);
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      silence.refresh();
      size += chunk.length;
      if (size > MAX_INPUT_MIB * 1024 * 1024) {
        const message = `standard input is larger than the limit of ${MAX_INPUT_MIB} MiB`;
        throw failure("invalid-option", { message, hint: "send less" });
      }
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(silence);
  }
  return Buffer.concat(chunks);
}
