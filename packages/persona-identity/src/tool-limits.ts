/** The kinds of tool that a persona may use. Reading is always allowed. */
export interface Allows {
  readonly edit: boolean;
  readonly shell: boolean;
  readonly web: boolean;
}

export type ToolKind = keyof Allows | "read";

export const ALL_TOOLS: Allows = Object.freeze({ edit: true, shell: true, web: true });

// Our own word for each kind, then the agents' names for it, in lower case.
const NAMES: Readonly<Record<ToolKind, string>> = {
  read: "read grep glob ls find list lsp search codebase notebookread read_file read_many_files list_directory grep_search search_file_content",
  edit: "edit write multiedit notebookedit editfiles new patch apply_patch write_file replace",
  shell: "shell bash powershell execute runcommands runtasks runtests terminalcommand run_shell_command",
  web: "web webfetch websearch fetch githubrepo opensimplebrowser web_fetch google_web_search",
};
const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind as ToolKind])),
);

/** The names in a list, or in a string with commas. A comma inside a pattern's brackets parts nothing. */
export function toolNames(tools: string | readonly string[]): string[] {
  const names = typeof tools === "string" ? (tools.match(/(?:[^,(]|\([^()]*\)?)+/g) ?? []) : tools;
  return names.map((name) => name.trim()).filter(Boolean);
}

/** Undefined for an unknown name, and for a pattern such as `Bash(git:*)`. Copilot's `edit/…` is of its group. */
export function kindOfTool(name: string): ToolKind | undefined {
  return KINDS.get(name.toLowerCase().replace(/^(read|search|edit|execute|web)\/.*/, "$1"));
}

export function allowsOf(tools: string | readonly string[]): Allows {
  const names = toolNames(tools);
  if (names.includes("*")) return ALL_TOOLS;
  const kinds = new Set(names.map(kindOfTool));
  return { edit: kinds.has("edit"), shell: kinds.has("shell"), web: kinds.has("web") };
}

/** A list that names no tool that we know, even in a pattern, is one that a host keeps for itself. */
export function isHostsOwn(tools: string | readonly string[]): boolean {
  const names = toolNames(tools);
  return names.length > 0 && !names.some((name) => name === "*" || kindOfTool(name.replace(/\(.*/s, "")));
}

/** What both allow. */
export function narrow(a: Allows, b: Allows): Allows {
  if (a === ALL_TOOLS || b === ALL_TOOLS) return a === ALL_TOOLS ? b : a;
  return { edit: a.edit && b.edit, shell: a.shell && b.shell, web: a.web && b.web };
}
