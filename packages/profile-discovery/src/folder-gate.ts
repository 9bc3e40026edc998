import { approvalProblem, type Catalog } from "@po-profiles/profile-config";
import { Folder, isInside } from "@po-profiles/profile-confinement";
import type { Place, Problem } from "@po-profiles/profile-diagnostics";
import type { PersonaStage } from "./persona-stage.ts";

/** Opens the folders that one catalog names, and holds back those that a repository may not read yet. */
export class FolderGate {
  /** One for each folder outside the repository that awaits approval, by its real path. */
  readonly pending = new Map<string, Problem>();
  /** How many folders the stars of the catalog's roots have stood for so far. */
  matches = 0;
  readonly #stage: PersonaStage;
  readonly #catalog: Catalog;
  readonly #allowed: string[];

  constructor(stage: PersonaStage, catalog: Catalog) {
    this.#stage = stage;
    this.#catalog = catalog;
    this.#allowed = catalog.scope.boundary ? [catalog.scope.boundary.realPath] : [];
  }

  /** Null while the folder awaits approval. Throws `Fault`. */
  open(path: string, place: () => Place): Folder | null {
    const folder = Folder.open(this.#stage.workspace.disk, path);
    const target = folder.realPath;
    if (!this.#catalog.scope.boundary || this.#allowed.some((allowed) => isInside(allowed, target)))
      return folder;
    if (this.#stage.isApproved({ kind: "folder", file: this.#catalog.file, target })) {
      this.#allowed.push(target);
      return folder;
    }
    this.pending.set(
      target,
      approvalProblem("the repository reads personas from a folder outside itself", place()),
    );
    return null;
  }
}
