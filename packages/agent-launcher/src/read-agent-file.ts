import { resolve } from "node:path";
import { MAX_CONFIG_BYTES } from "@po-profiles/profile-config";
import { exists, readTextFile, realDisk } from "@po-profiles/profile-confinement";
import { failAs, failure } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";

export type Settings = Readonly<Record<string, unknown>>;

/** The text of a file that the agent would read itself, so its links may lead anywhere. */
export function readAgentFile(path: string): string {
  return failAs("launch-failed", () => readTextFile(realDisk, resolve(path), MAX_CONFIG_BYTES));
}

/** A settings file of the agent. One that is absent or blank has no settings. */
export function readSettings(file: string, parse: (text: string) => unknown): Settings {
  if (!exists(realDisk, file)) return {};
  const text = readAgentFile(file);
  const settings = text.trim() === "" ? {} : parseSettings(text, parse);
  if (settings) return settings;
  throw failure("launch-failed", {
    file,
    message: "the agent's settings cannot be parsed, and the launch depends on them",
    hint: "correct the file's syntax",
  });
}

/** Null for anything but a mapping. The parser's own message is dropped, because it quotes the text. */
export function parseSettings(text: string, parse: (text: string) => unknown): Settings | null {
  try {
    const settings = parse(text);
    return isMapping(settings) ? settings : null;
  } catch {
    return null;
  }
}
