import { type Diagnostic, Fault } from "@po-profiles/profile-diagnostics";
import type { Locate } from "@po-profiles/profile-formats";
import type { Allows } from "./tool-limits.ts";

export interface PersonaHeader {
  /** The display name. */
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  readonly voice?: { readonly voice?: string; readonly rate?: number } | undefined;
  readonly modelProfile?: string | undefined;
  readonly prefill?: string | undefined;
  readonly extends?: string | undefined;
}

/** What one folder, file or definition says, as plain values, before `extends` is applied. */
export interface PersonaContent {
  readonly header: PersonaHeader;
  /** Where a key of the header stands. */
  readonly locate: Locate;
  /** Trimmed, with LF line ends. */
  readonly text: string;
  /** A `data:` URL. */
  readonly icon: string | null;
  readonly allows: Allows;
  readonly meta: Readonly<Record<string, unknown>>;
  /** Set for a folder. */
  readonly files?: PersonaFiles;
  readonly warnings: readonly Diagnostic[];
  /** Warnings that only `check` gives. */
  readonly advice?: readonly Diagnostic[];
}

/** Paths from the persona's folder. */
export interface PersonaFiles {
  /** What the text came from. */
  readonly read: readonly string[];
  /** The other `.md` files. */
  readonly unread: readonly string[];
  readonly icon?: string | undefined;
}

export const MAX_PERSONA_FILE_BYTES = 1024 * 1024;
// Includes and parents multiply the limit of one file, so their sum has a limit too.
const MAX_CHARACTERS = 32 * 1024 * 1024;

/** A file's text as part of a persona. A checkout on Windows gives the same bytes as any other. */
export function cleanText(text: string): string {
  return (text.includes("\r") ? text.replaceAll(/\r\n?/g, "\n") : text).trim();
}

/** Joins clean texts with one blank line. The result shares their memory until somebody reads it. Throws `Fault`. */
export function joinTexts(parts: readonly string[], file: string): string {
  const text = parts.reduce((joined, part) => (joined && part ? `${joined}\n\n${part}` : joined || part), "");
  checkLength(text.length, file);
  return text;
}

/** A joined text keeps a full copy of its parts once it is read. Reading this in its place lets that copy be freed. */
export function passingCopy(text: string): string {
  return `${text} `.slice(0, -1);
}

export function checkLength(characters: number, file: string): void {
  if (characters <= MAX_CHARACTERS) return;
  const message = "the persona's text is larger than the limit of 32 MiB";
  throw new Fault("too-large", { file, message, hint: "include or extend less" });
}
