import type { Labels } from "@po-profiles/profile-discovery";
import { isAgentFileName, type Verdict } from "./agent-file.ts";
import type { Selection } from "./declarations.ts";

/** The files of a folder or of a fetched commit. Paths start at its top, and are parted by `/`. */
export interface CollectionFiles {
  /** What a persona at the very top is named after. */
  readonly topName: string;
  /** Whether the top is itself an `agents/` folder, as `~/.claude/agents` is. */
  readonly isAgentsFolder: boolean;
  /** In name order. A folder that was not entered ends in `/`. */
  readonly paths: readonly string[];
  /** Where a file or folder is on the disk. */
  locate(path: string): string;
  /** Throws a `Fault` that has no subject yet. */
  read(path: string, limit: number): Uint8Array;
  /** What a file is, where that is known without reading it. */
  verdictOn(path: string): Verdict | undefined;
  /** The name and description in a file's header, where they are known without reading it. */
  labelsOf?(path: string): Labels | undefined;
}

/** What is a persona if its files say so. */
export interface Candidate {
  /** The file or the folder. */
  readonly path: string;
  /** The files that its text comes from, in order. */
  readonly files: readonly [string, ...string[]];
  /** A `rules` folder has only an `AGENTS.md`, which is house rules unless it has a header. */
  readonly kind: "file" | "folder" | "rules";
  /** Its whole name: the path without `agents` segments or an extension. */
  readonly segments: readonly string[];
}

/** Why a path is no persona, whatever it holds. */
export type PathCause = "other-file" | "readme" | "skill" | "other-folder" | "dot-folder" | "unreadable";

export interface Layout {
  readonly candidates: readonly Candidate[];
  readonly left: ReadonlyMap<string, PathCause>;
}

export const SKILL_FILE = "SKILL.md";
export const MAX_DEPTH = 32;
export const MAX_ENTRIES = 200_000;
export const MAX_COLLECTION_BYTES = 256 * 1024 * 1024;

// In the order in which their text is joined. The last is fabric's.
const FOLDER_FILES = [/^profile\.md$/i, /^soul\.md$/i, /^agents\.md$/i, /^system\.md$/];
const OTHER_FOLDERS = new Set(["commands", "skills", "instructions", "rules", "hooks", "docs"]);
const AGENTS_OWN = new Set([".claude", ".codex", ".cursor", ".gemini", ".github", ".opencode"]);
const LITTER = /^(?:\.git|node_modules|__MACOSX|\$RECYCLE\.BIN|@eaDir|Thumbs\.db|desktop\.ini|Icon\r)$/i;
// `readme-generator.md` is an agent, and `readme.zh-CN.md` is not.
const README = /^(?:README(?:[._-].*)?|[Rr]ead[Mm]e(?:[._][a-z]{2}(?:[_-]\w{2,4})?)?)\.[Mm][Dd]$/;
const ALL_CAPITALS = /^(?=.*[A-Z].*\.)[ -`{-~]+\.\w+$/;

/** Sorts paths into candidates and the rest, by their names alone. */
export function layOut(
  files: Pick<CollectionFiles, "topName" | "isAgentsFolder" | "paths">,
  selection: Selection,
): Layout {
  const skills = new Set(files.paths.filter((path) => `/${path}`.endsWith(`/${SKILL_FILE}`)));
  const left = new Map<string, PathCause>();
  const candidates: Candidate[] = [];
  const personaFolders = new Map<string, string[]>();

  for (const path of files.paths) {
    const folders = path.split("/");
    const name = folders.pop() ?? "";
    const start = startOf(path, selection);
    if (start === undefined || isLitter(name) || name.startsWith(".") || folders.slice(start).some(isLitter))
      continue;
    const cause = causeOfPlace(folders, start, files.isAgentsFolder, skills);
    if (cause || !isAgentFileName(name)) left.set(path, cause ?? (name ? "other-file" : "unreadable"));
    else if (isFolderFile(name, folders.at(-1) ?? (files.isAgentsFolder ? "agents" : ""))) {
      const folder = folders.join("/");
      personaFolders.set(folder, [...(personaFolders.get(folder) ?? []), name]);
    } else if (selection.include.some((included) => `/${path}`.endsWith(`/${included}`))) continue;
    else if (isReadme(name) || ALL_CAPITALS.test(name)) left.set(path, "readme");
    else candidates.push({ path, files: [path], kind: "file", segments: segmentsOf(folders, stemOf(name)) });
  }
  for (const [path, names] of personaFolders) candidates.push(folderCandidate(path, names, files));
  return { candidates, left };
}

/** A file's name without its extension, or Copilot's `.agent`. */
export function stemOf(name: string): string {
  return name.replace(/(?<=.)(?:\.agent)?\.[^.]+$/i, "");
}

/** Whether a file of this name makes its folder a persona. In `agents/` itself, `system.md` is one agent of many. */
export function isFolderFile(name: string, folderName: string): boolean {
  return FOLDER_FILES.some((pattern) => pattern.test(name)) && (!isAgents(folderName) || /^soul/i.test(name));
}

export function isReadme(name: string): boolean {
  return README.test(name);
}

export function pathIn(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** What systems and package managers leave behind. Nobody needs to be told that it was skipped. */
export function isLitter(name: string): boolean {
  return LITTER.test(name);
}

/** How many segments of a path the user named, which no rule overrides. Undefined if it is not selected. */
export function startOf(path: string, { paths }: Selection): number | undefined {
  if (paths.length === 0) return 0;
  const depths = paths.flatMap((start) =>
    start === "." ? 0 : `${path}/`.startsWith(`${start}/`) ? start.split("/").length : [],
  );
  return depths.length > 0 ? Math.max(...depths) : undefined;
}

/** Whether folders lead through a dot-folder, other than to an agent's own `agents/`. */
export function isInDotFolder(folders: readonly string[], next = ""): boolean {
  return folders.some(
    (name, index) => name.startsWith(".") && !(AGENTS_OWN.has(name) && isAgents(folders[index + 1] ?? next)),
  );
}

function causeOfPlace(
  folders: readonly string[],
  start: number,
  isAgentsFolder: boolean,
  skills: ReadonlySet<string>,
): PathCause | undefined {
  const unnamed = folders.slice(start);
  if (isInDotFolder(unnamed)) return "dot-folder";
  for (let depth = start; skills.size > 0 && depth <= folders.length; depth += 1)
    if (skills.has([...folders.slice(0, depth), SKILL_FILE].join("/"))) return "skill";
  const isOther = unnamed.some((name) => OTHER_FOLDERS.has(name.toLowerCase()));
  return isOther && !isAgentsFolder && !folders.some(isAgents) ? "other-folder" : undefined;
}

function folderCandidate(
  path: string,
  names: readonly string[],
  { topName, isAgentsFolder }: Pick<CollectionFiles, "topName" | "isAgentsFolder">,
): Candidate {
  const above = path.split("/");
  const name = above.pop() || topName;
  const [first = "", ...rest] = FOLDER_FILES.flatMap((pattern) =>
    names.filter((file) => pattern.test(file)).map((file) => pathIn(path, file)),
  );
  const isRules = names.every((file) => /^agents/i.test(file)) && !isAgentsFolder && !above.some(isAgents);
  return {
    path,
    files: [first, ...rest],
    kind: isRules ? "rules" : "folder",
    segments: segmentsOf(above, name),
  };
}

function segmentsOf(folders: readonly string[], name: string): string[] {
  return [...folders.filter((folder) => !isAgents(folder)), name];
}

/** OpenCode also reads `agent/`. */
export function isAgents(folderName: string): boolean {
  return folderName === "agents" || folderName === "agent";
}
