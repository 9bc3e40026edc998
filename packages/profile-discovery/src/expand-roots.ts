import { join, resolve, sep } from "node:path";
import { type Catalog, type Declared, type Workspace } from "@po-profiles/profile-config";
import { byName, childPath, type DirectoryEntry, type Folder } from "@po-profiles/profile-confinement";
import { attempt, failure, Fault, warning } from "@po-profiles/profile-diagnostics";
import type { FolderGate } from "./folder-gate.ts";
import { splitAtStars } from "./split-at-stars.ts";

export interface RootFolder {
  /** As declared, made absolute, with links unresolved. */
  readonly path: string;
  /** Null while it awaits approval: nothing in it, or below it, may be read. */
  readonly folder: Folder | null;
  readonly declared: Declared;
}

const MAX_CHILDREN = 100_000;

/** The folders that one value of `roots` stands for, in name order. Throws `invalid-config`. */
export async function expandRoot(
  workspace: Workspace,
  catalog: Catalog,
  gate: FolderGate,
  declared: Declared,
): Promise<RootFolder[]> {
  const [prefix, ...suffixes] = splitAtStars(declared.value);
  // The root that went past the limit has been reported.
  if (suffixes.length > 0 && gate.matches > MAX_CHILDREN) return [];
  const start = absolutePath(workspace, catalog, { ...declared, value: prefix ?? "" });
  let roots: RootFolder[] = [];
  const collect = (path: string, isMatch: boolean): void => {
    const folder = attempt(() => gate.open(path, declared.place));
    if (!(folder instanceof Fault)) roots.push({ path, folder, declared });
    else if (isMatch && folder.reason !== "missing" && folder.reason !== "not-directory") {
      workspace.report.add([warning("persona-ignored", folder.about("a match of a root", { file: path }))]);
    } else if (!isMatch) throw invalidRoot(declared, folder);
  };

  collect(start, suffixes.length > 0);
  for (const suffix of suffixes) {
    // Links that lead to one folder would multiply the matches at each further star.
    const parents = new Map(roots.map((root) => [root.folder?.realPath ?? root.path, root])).values();
    roots = [];
    for (const parent of parents) {
      if (!parent.folder) roots.push(parent);
      const children = listRoot(parent).filter((child) => !child.name.startsWith(".") && !child.isFile());
      gate.matches += children.length;
      if (gate.matches > MAX_CHILDREN) throw tooManyChildren(declared);
      await workspace.pacer.each(children.toSorted(byName), ({ name }) => {
        collect(join(childPath(parent.path, name), suffix), true);
      });
    }
  }
  if (roots.length === 0) {
    const hint = "correct the path, or remove the root";
    workspace.report.add([
      warning("root-unmatched", { ...declared.place(), message: "the root matches no folder", hint }),
    ]);
  }
  return roots;
}

/** A root's entries. Throws `invalid-config`. */
export function listRoot({ folder, declared }: RootFolder): DirectoryEntry[] {
  const entries = attempt(() => folder?.list() ?? []);
  if (entries instanceof Fault) throw invalidRoot(declared, entries);
  if (entries.length > MAX_CHILDREN) throw tooManyChildren(declared);
  return entries;
}

function absolutePath({ home }: Workspace, { scope }: Catalog, { value, place }: Declared): string {
  if (!value.startsWith(`~${sep}`)) return resolve(scope.base, value);
  if (scope.name === "personal" && home !== null) return resolve(home, `.${value.slice(1)}`);
  const hint = "declare it in your personal profiles.yaml, or use a path from the repository root";
  throw failure("invalid-config", { ...place(), message: "a repository's root cannot start with ~/", hint });
}

function invalidRoot({ value, place }: Declared, refusal: Fault): Error {
  const problem = refusal.about("the root", place());
  const hint = value.includes("\\")
    ? "separate folders with /"
    : value.includes("*")
      ? "* stands only for a whole segment, as in agents/*"
      : refusal.hint;
  return failure("invalid-config", { ...problem, hint });
}

function tooManyChildren({ place }: Declared): Error {
  const message = "the root is past the limit of 100,000 children, or of as many matches of * in one file";
  return failure("invalid-config", {
    ...place(),
    message,
    hint: "point it at a folder that holds only personas",
  });
}
