import type { DirectoryEntry } from "@po-profiles/profile-confinement";

export const PROFILE_FILE = "profile.md";
/** In the order in which their text is joined. */
export const PERSONA_FILES: readonly string[] = [PROFILE_FILE, "SOUL.md", "AGENTS.md"];

const LOWER_CASE = PERSONA_FILES.map((name) => name.toLowerCase());
const ANY_CASE = new RegExp(`^(?:${PERSONA_FILES.join("|").replaceAll(".", "\\.")})$`, "i");

/** The persona files among a folder's entries, in order: in any letter case, the exact spelling first. */
export function personaFilesIn(entries: readonly DirectoryEntry[]): DirectoryEntry[] {
  const found: (DirectoryEntry | undefined)[] = [];
  for (const entry of entries) {
    if (!ANY_CASE.test(entry.name)) continue;
    const index = LOWER_CASE.indexOf(entry.name.toLowerCase());
    const rival = found[index];
    if (!rival || isExactSpelling(entry) || (!isExactSpelling(rival) && entry.name < rival.name))
      found[index] = entry;
  }
  return found.filter((entry) => entry !== undefined);
}

export function isExactSpelling(entry: DirectoryEntry): boolean {
  return PERSONA_FILES.includes(entry.name);
}

export function isMarkdown(name: string): boolean {
  return /\.md$/i.test(name);
}
