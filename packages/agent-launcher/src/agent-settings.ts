import { resolve } from "node:path";
import { exists, readTextFile, realDisk } from "@po-profiles/profile-confinement";
import { failAs, failure } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";

export const MAX_AGENT_FILE_BYTES = 16 * 1024 * 1024;

export type Settings = Readonly<Record<string, unknown>>;

/** The text of a file that the agent would read itself, so its links may lead anywhere. */
export function readAgentFile(path: string): string {
  return failAs("launch-failed", () => readTextFile(realDisk, resolve(path), MAX_AGENT_FILE_BYTES));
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

/** The value at a path of keys, or undefined. */
export function valueAt(settings: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(
    (table, key) => (isMapping(table) && Object.hasOwn(table, key) ? table[key] : undefined),
    settings,
  );
}

/** The table at a path of keys, or an empty one. */
export function tableAt(settings: unknown, ...keys: readonly string[]): Settings {
  const table = valueAt(settings, ...keys);
  return isMapping(table) ? table : {};
}

/** Lays settings over others, table by table. An undefined value changes nothing. */
export function mergeSettings(lower: Settings, upper: Settings): Settings {
  const changes = Object.entries(upper)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) => [key, isTable(value) ? mergeSettings(tableAt(lower, key), value) : value] as const,
    );
  return { ...lower, ...Object.fromEntries(changes) };
}

/** TOML has dates, which are objects too. */
export function isTable(value: unknown): value is Settings {
  return isMapping(value) && !(value instanceof Date);
}
