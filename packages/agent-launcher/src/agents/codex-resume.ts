import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { attempt, type Diagnostic, failure, Fault, warning } from "@po-profiles/profile-diagnostics";
import { parseSettings, type Settings, tableAt } from "../agent-settings.ts";
import type { Launch } from "../agent.ts";
import { passedFlags } from "../passed-options.ts";
import type { CodexSettings } from "./codex-settings.ts";

/** The conversation that the user asks Codex to resume or fork. */
export interface Resumed {
  /** The word after `resume`, which without `--last` is the conversation's id. */
  readonly word: string | undefined;
  readonly isExec: boolean;
  /** `--last` passes over the conversations that were held with another provider. */
  readonly provider: unknown;
}

/** How a recorded conversation began. */
interface Opening {
  readonly meta: Settings;
  readonly instructions: readonly unknown[];
}

/** A resumed conversation keeps the text that it began with. So a persona that the user named must be that one. */
export async function checkResume(
  launch: Launch,
  own: CodexSettings,
  resumed: Resumed,
): Promise<Diagnostic[]> {
  const { request, persona, args } = launch;
  const isLast = passedFlags(args, ["--last"]).length > 0;
  const isKnown = isLast ? passedFlags(args, ["--all"]).length === 0 : resumed.word !== undefined;
  const opening = isKnown ? await findOpening(own, resumed, isLast) : null;
  const hasText = (text: unknown): boolean => `\n\n${String(text)}`.endsWith(`\n\n${persona?.text}`);
  if (opening?.instructions.some(hasText)) return [];

  const message = "a resumed Codex conversation keeps the persona that it began with";
  if (request.profile === undefined)
    return [warning("host-unsupported", { message, hint: "start a new conversation to change it" })];
  throw failure("host-unsupported", {
    message: `${message}, so it cannot take "${request.profile}"`,
    hint: "start a new conversation, or resume one that began as this persona, by its id or with --last",
  });
}

/** Null wherever it is not certain which conversation Codex will pick. */
async function findOpening(
  { home, cwd }: CodexSettings,
  resumed: Resumed,
  isLast: boolean,
): Promise<Opening | null> {
  const ending = isLast ? ".jsonl" : `-${resumed.word}.jsonl`;
  for (const file of newestFirst(join(home, "sessions"), ending)) {
    const opening = await readOpening(file).catch(() => null);
    if (!opening || !isLast) return opening;
    const { source, model_provider: provider, cwd: folder } = opening.meta;
    // A subagent's record has a table for its source.
    const isOffered = resumed.isExec ? typeof source === "string" : source === "cli" || source === "vscode";
    if (folder === cwd && provider === resumed.provider && isOffered) return opening;
  }
  return null;
}

function newestFirst(folder: string, ending: string): string[] {
  const files = attempt(() =>
    fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(ending))
      .map((name) => ({ file: join(folder, name), time: fs.statSync(join(folder, name)).mtimeMs })),
  );
  return files instanceof Fault ? [] : files.toSorted((a, b) => b.time - a.time).map(({ file }) => file);
}

/** Reads a record, which has a JSON value a line, up to its first message of the user's. */
async function readOpening(file: string): Promise<Opening> {
  const input = fs.createReadStream(file);
  const instructions: unknown[] = [];
  let meta: Settings | undefined;
  try {
    for await (const line of createInterface({ input })) {
      const payload = tableAt(parseSettings(line, JSON.parse), "payload");
      const { role, content } = payload;
      meta ??= payload;
      if (role === "user") break;
      if (role === "developer" && Array.isArray(content))
        instructions.push(...content.map((part) => tableAt(part)["text"]));
    }
  } finally {
    input.destroy();
  }
  return { meta: meta ?? {}, instructions };
}
