import { PersonaFault } from "./persona-fault.ts";

// Includes and parents multiply the limit of one file, so their sum has a limit too.
const MAX_CHARACTERS = 32 * 1024 * 1024;

/** Adds a trimmed part after one blank line, with no header, path or time: the same files give the same bytes. */
export function appendText(text: string, part: string, path: string): string {
  const trimmed = part.trim();
  if (text.length + trimmed.length > MAX_CHARACTERS) {
    const message = "the persona's text is larger than the limit of 32 MiB";
    throw new PersonaFault("broken", { file: path, message, hint: "include or extend less" });
  }
  return text && trimmed ? `${text}\n\n${trimmed}` : text || trimmed;
}
