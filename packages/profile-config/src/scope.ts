import { relative, sep } from "node:path";
import { type Disk, Folder } from "@po-profiles/profile-confinement";

export type ScopeName = "personal" | "repository";

/** One of the two places that declare things: the user's `~/.po`, or a repository. */
export interface Scope {
  readonly name: ScopeName;
  /** What the scope's relative paths start from. */
  readonly base: string;
  /** The `.po` folder. */
  readonly configFolder: string;
  /** A repository's real root, which its reads stay inside. Personal files may link anywhere. */
  readonly boundary: Folder | null;
}

export const CATALOG_FILE = "profiles.yaml";
export const MAX_CONFIG_BYTES = 2 * 1024 * 1024;

/** Opens a folder of the scope, inside its boundary. Throws `Fault`. */
export function openInScope(disk: Disk, scope: Scope, path: string): Folder {
  if (!scope.boundary) return Folder.open(disk, path);
  // Step by step, so that a folder below a link to the outside is `outside` even where it is absent.
  return relative(scope.base, path)
    .split(sep)
    .reduce((folder, name) => folder.enter(name), scope.boundary);
}
