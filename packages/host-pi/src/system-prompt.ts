import { digestOf, readNamedFile, realDisk } from "@po-profiles/profile-confinement";
import { decodeUtf8 } from "@po-profiles/profile-formats";
import { attempt } from "@po-profiles/profile-diagnostics";
import type { Environment, Session } from "@po-profiles/profile-runtime";
import type { PromptEvent } from "./pi-api.ts";

const PERSONA_LIMIT = 64 * 1024 * 1024;

/** The persona that `po-profiles launch` put on Pi's command line, read from the launcher's own session. */
export function launchedText(env: Environment): string | null {
  const { PO_PERSONA_APPLIED: digest, PO_PERSONA_FILE: file } = env;
  const text = digest && file ? readText(file) : null;
  return text !== null && digestOf(text) === digest ? text : null;
}

export function personaText({ personaFile, current }: Session): string | null {
  // A cleaner of temporary files may take the file from a long session.
  return (personaFile && readText(personaFile)) ?? current.persona?.text ?? null;
}

/** Pi's prompt with the persona in it once, and without a launched persona that is no longer the one. */
export function promptWith(event: PromptEvent, text: string | null, launched: string | null): string {
  const isStale =
    launched !== null &&
    launched !== text &&
    hasLines(event.systemPromptOptions.appendSystemPrompt, launched);
  const prompt = isStale ? event.systemPrompt.replace(`\n${launched}\n`, "\n") : event.systemPrompt;
  return text === null || hasLines(prompt, text) ? prompt : `${prompt}\n\n${text}`;
}

/** Whole lines only: a short persona may well occur inside one of Pi's sentences. */
function hasLines(whole: string, lines: string): boolean {
  return `\n${whole}\n`.includes(`\n${lines}\n`);
}

function readText(file: string): string | null {
  const bytes = attempt(() => readNamedFile(realDisk, file, PERSONA_LIMIT));
  return bytes instanceof Uint8Array ? decodeUtf8(bytes) : null;
}
