import { join, resolve } from "node:path";
import {
  ancestors,
  canonicalPath,
  type Disk,
  exists,
  Folder,
  isInside,
} from "@po-profiles/profile-confinement";
import { failure, orThrow } from "@po-profiles/profile-diagnostics";
import { CATALOG_FILE, COLLECTIONS_FILE, refuseLink, type Scope } from "./scope.ts";

export interface Repository {
  /** Its root, which bounds and approves all of its scopes. */
  readonly folder: Folder;
  /** Why this folder is the root, in words. */
  readonly reason: string;
  /** The root's scope, then each `.po` on the way down to the working folder. */
  readonly scopes: readonly Scope[];
}

export interface Search {
  readonly disk: Disk;
  readonly cwd: string;
  readonly home: string | null;
  readonly folderName: string;
}

/** The git root above `cwd`. Outside git, the nearest folder whose `.po` declares personas. */
export function searchRepository(search: Search): Repository | null {
  const { disk, folderName } = search;
  const folders = [...ancestors(canonicalPath(disk, search.cwd))];
  const nearestWith = (...names: string[]): string | undefined =>
    folders.find(
      (folder) => names.some((name) => exists(disk, join(folder, name))) && !isHome(search, folder),
    );

  const gitRoot = nearestWith(".git");
  if (gitRoot !== undefined)
    return openRepository(search, gitRoot, "it is the nearest folder with .git", folders);
  const root = nearestWith(join(folderName, CATALOG_FILE), join(folderName, COLLECTIONS_FILE));
  const reason = `there is no git repository, and it is the nearest folder whose ${folderName} declares personas`;
  return root === undefined ? null : openRepository(search, root, reason, []);
}

/** The repository that a host named. Its nested scopes count only down to a `cwd` that the host gave too. */
export function namedRepository(search: Search, repoRoot: string, hasCwd: boolean): Repository | null {
  const root = resolve(search.cwd, repoRoot);
  if (isHome(search, root)) return null;
  return openRepository(
    search,
    root,
    "the option repoRoot names it",
    hasCwd ? [...ancestors(search.cwd)] : [],
  );
}

function openRepository(
  search: Search,
  root: string,
  reason: string,
  deepestFirst: readonly string[],
): Repository {
  const { disk, folderName } = search;
  const folder = orThrow(
    () => Folder.open(disk, root, refuseLink).confined(),
    (fault) => failure("invalid-option", fault.about("the repository root", { file: root })),
  );
  const nested = deepestFirst.filter(
    (base) =>
      base !== root && isInside(root, base) && exists(disk, join(base, folderName)) && !isHome(search, base),
  );
  const scopes = [root, ...nested.toReversed()].map((base): Scope => ({
    name: "repository",
    base,
    configFolder: join(base, folderName),
    boundary: folder,
    links: refuseLink,
  }));
  return { folder, reason, scopes };
}

/** Comparing what the folders hold also catches a dotfiles repository that `~/.po`, or its catalog, links into. */
function isHome({ disk, home, folderName }: Search, folder: string): boolean {
  if (home === null) return false;
  const [theirs, own] = [canonicalPath(disk, join(folder, folderName)), join(home, folderName)];
  return (
    theirs === canonicalPath(disk, own) ||
    join(theirs, CATALOG_FILE) === canonicalPath(disk, join(own, CATALOG_FILE))
  );
}
