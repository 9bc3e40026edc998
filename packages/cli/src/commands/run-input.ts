import { decodeText } from "@po-profiles/profile-formats";
import { attempt, failure } from "@po-profiles/profile-diagnostics";
import type { ProfileRuntime, Prompt } from "@po-profiles/profile-runtime";

const MAX_INPUT_MIB = 16;
const SOURCES = "give it as an argument, with --prompt-file, or on standard input";

/** The prompt, from its one source. Standard input is read last of all, since a parent may never close it. */
export async function promptOf(
  runtime: ProfileRuntime,
  text: string | undefined,
  file: string | undefined,
): Promise<Prompt> {
  if (text !== undefined && file !== undefined)
    throw failure("invalid-option", { message: "the prompt is given twice", hint: SOURCES });
  if (file !== undefined) return runtime.readPrompt(file);
  if (text === undefined && process.stdin.isTTY)
    throw failure("invalid-option", { message: "there is no prompt", hint: SOURCES });
  return { text: text === undefined || text === "-" ? await readInput() : text };
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_INPUT_MIB * 1024 * 1024) {
      const message = `standard input is larger than the limit of ${MAX_INPUT_MIB} MiB`;
      throw failure("invalid-option", { message, hint: "send less" });
    }
    chunks.push(chunk);
  }
  const text = attempt(() => decodeText(Buffer.concat(chunks), ""));
  if (typeof text === "string") return text;
  throw failure("invalid-option", {
    message: "standard input is not UTF-8 text",
    hint: "convert it to UTF-8",
  });
}
