import { join, resolve, sep } from "node:path";
import { approvalProblem, type Catalog, type Declared, type Places } from "@po-profiles/profile-config";
import { byName, childPath, Folder, isInside, isOnOtherShare } from "@po-profiles/profile-confinement";
import {
  attemptRead,
  type Diagnostic,
  failure,
  Fault,
  orThrow,
  type Place,
  type ProfileError,
  warning,
} from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "../grants.ts";
import type { Asked } from "../source.ts";
import { listRoot, MAX_CHILDREN, tooManyChildren } from "./root-source.ts";

export interface RootFolder {
  /** As declared, made absolute, with links unresolved. */
  readonly path: string;
  /** Null while it awaits approval: nothing in it, or below it, may be read. */
  readonly folder: Folder | null;
  readonly declared: Declared;
}

/** Opens the folders that one catalog names, and holds back those that a repository may not read yet. */
export class FolderGate {
  /** One for each folder outside the repository that awaits approval, by its real path. */
  readonly blocked = new Map<string, Asked>();
  readonly warnings: Diagnostic[] = [];
  readonly #places: Places;
  readonly #catalog: Catalog;
  readonly #isApproved: IsApproved;
  readonly #allowed: string[];
  /** How many folders the stars of the catalog's roots have stood for so far. */
  #matches = 0;

  constructor(places: Places, catalog: Catalog, isApproved: IsApproved) {
    this.#places = places;
    this.#catalog = catalog;
    this.#isApproved = isApproved;
    this.#allowed = catalog.scope.boundary ? [catalog.scope.boundary.realPath] : [];
  }

  /** Null while the folder awaits approval. Throws `Fault`. */
  open(path: string, place: () => Place): Folder | null {
    const { base, links } = this.#catalog.scope;
    if (isOnOtherShare(base, path) && !this.#admits(path, place)) return null;
    const folder = Folder.open(this.#places.disk, path, links);
    return this.#admits(folder.realPath, place) ? folder : null;
  }

  #admits(target: string, place: () => Place): boolean {
    const { scope, file } = this.#catalog;
    if (!scope.boundary || this.#allowed.some((allowed) => isInside(allowed, target))) return true;
    const grant = { kind: "folder", file, target } as const;
    if (this.#isApproved(grant)) {
      this.#allowed.push(target);
      return true;
    }
    const request = "the repository reads personas from a folder outside itself";
    this.blocked.set(target, { grant, problem: () => approvalProblem(request, place()) });
    return false;
  }

  /** The folders that one value of `roots` stands for, in name order. Throws `invalid-config`. */
  async expand(declared: Declared): Promise<RootFolder[]> {
    const [prefix = "", ...suffixes] = splitAtStars(declared.value);
    // The root that went past the limit has been reported.
    if (suffixes.length > 0 && this.#matches > MAX_CHILDREN) return [];
    let roots = this.#openRoot(this.#absolute(prefix, declared), declared, suffixes.length > 0);
    for (const suffix of suffixes) {
      // Links that lead to one folder would multiply the matches at each further star.
      const parents = new Map(roots.map((root) => [root.folder?.realPath ?? root.path, root])).values();
      roots = [];
      for (const parent of parents) {
        if (!parent.folder) roots.push(parent);
        await this.#places.pacer.each(this.#starMatches(parent), (name) => {
          roots.push(...this.#openRoot(join(childPath(parent.path, name), suffix), declared, true));
        });
      }
    }
    if (roots.length === 0) {
      const hint = "correct the path, or remove the root";
      this.warnings.push(
        warning("root-unmatched", { ...declared.place(), message: "the root matches no folder", hint }),
      );
    }
    return roots;
  }

  #starMatches({ folder, declared }: RootFolder): string[] {
    const entries = orThrow(
      () => (folder ? listRoot(folder) : []),
      (fault) => invalidRoot(declared, fault),
    );
    const children = entries.filter((child) => !child.name.startsWith(".") && !child.isFile());
    this.#matches += children.length;
    if (this.#matches > MAX_CHILDREN) throw invalidRoot(declared, tooManyChildren());
    return children.toSorted(byName).map(({ name }) => name);
  }

  #openRoot(path: string, declared: Declared, isMatch: boolean): RootFolder[] {
    const folder = attemptRead(() => this.open(path, declared.place));
    if (!(folder instanceof Fault)) return [{ path, folder, declared }];
    if (!isMatch) throw invalidRoot(declared, folder);
    if (folder.reason !== "missing" && folder.reason !== "not-directory")
      this.warnings.push(warning("persona-ignored", folder.about("a match of a root", { file: path })));
    return [];
  }

  #absolute(path: string, { place }: Declared): string {
    const [{ scope }, { home }] = [this.#catalog, this.#places];
    if (!path.startsWith(`~${sep}`)) return resolve(scope.base, path);
    if (!scope.boundary && home !== null) return resolve(home, `.${path.slice(1)}`);
    const hint = "declare it in your personal profiles.yaml, or use a path from the repository root";
    throw failure("invalid-config", {
      ...place(),
      message: "a repository's root cannot start with ~/",
      hint,
    });
  }
}

export function invalidRoot({ value, place }: Declared, fault: Fault): ProfileError {
  const hint = value.includes("\\")
    ? "separate folders with /"
    : value.includes("*") && fault.reason === "missing"
      ? "* stands only for a whole segment, as in agents/*"
      : fault.hint;
  return failure("invalid-config", fault.about("the root", place()).with({ hint }));
}

const SEPARATORS = sep === "/" ? "/" : /[\\/]/;

/** The literal stretches before, between and after the whole segments that are `*`. */
export function splitAtStars(pattern: string): string[] {
  const stretches: string[][] = [[]];
  for (const segment of pattern.split(SEPARATORS)) {
    if (segment === "*") stretches.push(["."]);
    else stretches.at(-1)?.push(segment);
  }
  return stretches.map((segments) => [...segments, "."].join(sep));
}
