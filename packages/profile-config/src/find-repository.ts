import { join, resolve } from "node:path";
import { ancestors, canonicalPath, type Disk, exists, Folder } from "@po-profiles/profile-confinement";
import { attempt, failure, Fault, type Report, warning } from "@po-profiles/profile-diagnostics";
import { CATALOG_FILE, type Scope } from "./scope.ts";

interface Search {
  readonly disk: Disk;
  readonly cwd: string;
  readonly home: string | null;
  readonly folderName: string;
  readonly report: Report;
}

/** The repository that the caller named, else the nearest one at or above `cwd`. */
export function findRepository(search: Search, named: string | null | undefined): Scope | null {
  if (named === null) return null;
  const { disk, cwd, folderName } = search;
  const root = named === undefined ? nearestRoot(search) : resolve(cwd, named);
  if (root === undefined || (named !== undefined && isHome(search, root))) return null;

  const folder = attempt(() => Folder.open(disk, root));
  if (folder instanceof Fault) {
    throw failure("invalid-option", folder.about("the repository root", { file: root }));
  }
  return {
    name: "repository",
    base: root,
    configFolder: join(root, folderName),
    boundary: folder.confined(),
  };
}

function nearestRoot(search: Search): string | undefined {
  const { disk, cwd, folderName, report } = search;
  const catalogIn = (folder: string): string => join(folder, folderName, CATALOG_FILE);
  let nested: string | undefined;
  for (const folder of ancestors(canonicalPath(disk, cwd))) {
    const isGitRoot = exists(disk, join(folder, ".git"));
    if (!isGitRoot && (nested !== undefined || !exists(disk, catalogIn(folder)))) continue;
    if (isHome(search, folder)) continue;
    if (!isGitRoot) {
      nested = folder;
      continue;
    }
    if (nested !== undefined && exists(disk, catalogIn(folder))) {
      const message = `this file hides ${catalogIn(folder)}, at the git root`;
      const hint = "merge the two, or start from the git root";
      report.add([warning("nested-config", { file: catalogIn(nested), message, hint })]);
    }
    return nested ?? folder;
  }
  return nested;
}

/** Comparing the `.po` folders also catches a dotfiles repository that `~/.po` links into. */
function isHome({ disk, home, folderName }: Search, folder: string): boolean {
  return (
    home !== null &&
    canonicalPath(disk, join(folder, folderName)) === canonicalPath(disk, join(home, folderName))
  );
}
