import { dirname, join, relative, resolve, sep } from "node:path";
import { canonicalPath, type Disk, Folder, isInside, type LinkRule } from "@po-profiles/profile-confinement";
import { Fault, fileFault, orNull, type Place, type Problem, HINTS } from "@po-profiles/profile-diagnostics";
import type { ScopeName } from "./scope-rules.ts";

/** A `.po` folder: the user's `~/.po`, or one in a repository. */
export interface Scope {
  readonly name: Exclude<ScopeName, "application">;
  /** What the scope's relative paths start from. */
  readonly base: string;
  /** The `.po` folder. */
  readonly configFolder: string;
  /** A repository's root, which its reads stay inside. Null for the user's own files. */
  readonly boundary: Folder | null;
  /** Judges a link that leaves a root, a persona's folder or an example library of this scope. */
  readonly links: LinkRule;
}

export const CATALOG_FILE = "profiles.yaml";
export const COLLECTIONS_FILE = "collections.yaml";
export const MAX_CONFIG_BYTES = 2 * 1024 * 1024;

/** Opens a folder of the scope, inside its boundary. Throws `Fault`. */
export function openInScope(disk: Disk, { boundary, links }: Scope, path: string): Folder {
  if (!boundary) return Folder.open(disk, path, links);
  // Step by step, so that a folder below a link to the outside is `outside` even where it is absent.
  return relative(boundary.path, path)
    .split(sep)
    .reduce((folder, name) => folder.enter(name), boundary);
}

/** Says that something a repository asks for is waiting on the user. */
export function approvalProblem(request: string, place: Place): Problem {
  return { ...place, message: `${request}, which needs your approval`, hint: HINTS.approve };
}

/** Follows no link, and says where it leads. */
export const refuseLink: LinkRule = (_path, target) => {
  throw escape(target);
};

/**
 * The rule for the user's own links. One at `~/.po/REL` may end at `X/REL`, where `X` is the folder that
 * `profiles.yaml` links into: stow lays dotfiles out so. Any other must end in a folder that the user listed.
 */
export function dotfileLinks(
  disk: Disk,
  configFolder: string,
  home: string,
  listed: () => readonly string[],
): LinkRule {
  let stowed: string | null | undefined;
  let folders: string[] | undefined;
  return (path, target) => {
    if (!isInside(configFolder, path)) throw escape(target);
    stowed ??= orNull(() => dirname(Folder.open(disk, configFolder).realPathOf(CATALOG_FILE)));
    if (stowed !== null && join(stowed, relative(configFolder, path)) === target) return;
    folders ??= listed().map((folder) => canonicalPath(disk, resolve(configFolder, withHome(folder, home))));
    if (folders.some((folder) => isInside(folder, target))) return;
    const file = join(configFolder, "config.yaml");
    throw escape(target, `if you trust where it leads, list that folder under followLinksInto in ${file}`);
  };
}

/** A path in which a leading `~` stands for the home folder. */
export function withHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

function escape(target: string, hint?: string): Fault {
  const fault = fileFault("outside");
  return fault.with({ message: `${fault.message}, to ${target}`, hint: hint ?? fault.hint });
}
