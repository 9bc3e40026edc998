import { join } from "node:path";
import { createFolder, Folder, type FolderFiles } from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, failure, warning } from "@po-profiles/profile-diagnostics";
import { AGENTS_FOLDER, type ScopeSurvey } from "@po-profiles/profile-discovery";
import { isMarkdown, personaFilesIn } from "@po-profiles/persona-identity";
import { addToCatalog } from "./edit-catalog.ts";
import { declaredPath, ensureInScope, survey, type Target, writing } from "./target-scope.ts";

// A name that is a plain folder name on every system, and needs no quoting in a shell.
const PORTABLE_NAME =
  /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}(?<!\.)$/iu;

export function isPortableName(name: string): boolean {
  // A folder named like a persona file would make its root one persona.
  return PORTABLE_NAME.test(name) && !isMarkdown(name);
}

export interface Finished {
  /** The `profiles.yaml` that had to be created or edited to reach the new folders. */
  readonly editedCatalog: string | null;
  readonly diagnostics: readonly Diagnostic[];
}

/** Adds persona folders to a scope, and then makes sure that its catalog reaches them. */
export class PersonaWriter {
  readonly #target: Target;
  /** By name in lower case, since two that differ only in case are one folder on Windows and macOS. */
  readonly #taken: Map<string, string>;
  readonly #parent: string;
  readonly #written = new Map<string, string>();

  private constructor(target: Target, before: ScopeSurvey) {
    this.#target = target;
    this.#taken = new Map(
      [...before.folders].map(([name, [path]]) => [name.toLowerCase(), path ?? before.catalog.file]),
    );
    const agents = join(target.scope.base, AGENTS_FOLDER);
    this.#parent = before.containers.includes(agents) ? agents : (before.containers[0] ?? agents);
  }

  /** Throws for a catalog that is not valid, before anything is written. */
  static async open(target: Target): Promise<PersonaWriter> {
    return new PersonaWriter(target, await survey(target));
  }

  /** The folder appears whole or not at all, and never over another. Gives its path. */
  write(name: string, files: FolderFiles): string {
    const taken = this.#taken.get(name.toLowerCase());
    if (taken !== undefined) {
      const problem = {
        file: taken,
        message: `there is a persona named "${name}" already`,
        hint: "choose another name",
      };
      throw failure("already-exists", problem);
    }
    const path = join(this.#parent, name);
    const realParent = ensureInScope(this.#target, this.#parent);
    writing(path, () => createFolder(this.#target.workspace.disk, join(realParent, name), files));
    this.#written.set(name, path);
    this.#taken.set(name.toLowerCase(), path);
    return path;
  }

  /** The folders are there by now, so a failure here is reported beside them instead of thrown. */
  async finish(): Promise<Finished> {
    const { report } = this.#target.workspace;
    const editedCatalog = (await report.tolerate(() => this.#declare())) ?? null;
    await report.tolerate(() => this.#warnOfNamesakes());
    return { editedCatalog, diagnostics: report.diagnostics };
  }

  /** Edits the catalog only if it does not reach the new folders as it is. */
  async #declare(): Promise<string | null> {
    const { catalog, folders } = await survey(this.#target);
    const entries = [...this.#written]
      .filter(([name, path]) => !folders.get(name)?.includes(path))
      .map(([name, path]) => ({ name, persona: declaredPath(this.#target, path) }));
    if (entries.length === 0) return null;

    // As a root, the parent would bring in whatever else it holds, so then each new folder is a root instead.
    const listing = writing(this.#parent, () =>
      Folder.open(this.#target.workspace.disk, this.#parent).list(),
    );
    const holdsMore =
      personaFilesIn(listing).length > 0 ||
      listing.some((entry) => !entry.isFile() && !this.#written.has(entry.name));
    const roots = holdsMore
      ? entries.map(({ persona }) => persona)
      : [declaredPath(this.#target, this.#parent)];
    await addToCatalog(this.#target, { roots, entries });
    return catalog.file;
  }

  async #warnOfNamesakes(): Promise<void> {
    const { workspace, scope } = this.#target;
    for (const other of workspace.scopes.filter((candidate) => candidate !== scope)) {
      // A fault in the other scope is no fault of this write.
      const surveyed = await survey({ workspace, scope: other }).catch(asProfileError);
      for (const [name, file] of this.#written) {
        if (!("folders" in surveyed && surveyed.folders.has(name))) continue;
        const message = `there is a ${other.name} persona named "${name}" too, and here one hides the other`;
        workspace.report.add([
          warning("persona-shadowed", { file, message, hint: `"po-profiles explain ${name}" shows which` }),
        ]);
      }
    }
  }
}
