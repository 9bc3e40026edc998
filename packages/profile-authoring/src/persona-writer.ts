import { join } from "node:path";
import {
  AccessError,
  attempt,
  createFolder,
  Folder,
  type FolderFiles,
} from "@po-profiles/profile-confinement";
import { failure } from "@po-profiles/profile-diagnostics";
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

/** Adds persona folders to a scope, and then makes sure that its catalog reaches them. */
export class PersonaWriter {
  readonly #target: Target;
  readonly #before: ScopeSurvey;
  readonly #parent: string;
  readonly #written = new Map<string, string>();

  private constructor(target: Target, before: ScopeSurvey) {
    this.#target = target;
    this.#before = before;
    const agents = join(target.scope.base, AGENTS_FOLDER);
    this.#parent = before.containers.includes(agents) ? agents : (before.containers[0] ?? agents);
  }

  /** Throws for a catalog that is not valid, before anything is written. */
  static async open(target: Target): Promise<PersonaWriter> {
    return new PersonaWriter(target, await survey(target));
  }

  has(name: string): boolean {
    return this.#before.folders.has(name) || this.#written.has(name);
  }

  /** The folder appears whole or not at all, and never over another. Gives its path. */
  write(name: string, files: FolderFiles): string {
    if (this.has(name)) {
      const file =
        this.#written.get(name) ?? this.#before.folders.get(name)?.[0] ?? this.#before.catalog.file;
      throw failure("already-exists", {
        file,
        message: `there is a persona named "${name}" already`,
        hint: "choose another name",
      });
    }
    const path = join(this.#parent, name);
    const realParent = ensureInScope(this.#target, this.#parent);
    writing(path, () => createFolder(this.#target.workspace.disk, join(realParent, name), files));
    this.#written.set(name, path);
    return path;
  }

  /** Edits the catalog only if it does not reach the new folders as it is. Gives its path if it did. */
  async declare(): Promise<string | null> {
    const { catalog, folders } = await survey(this.#target);
    const entries = [...this.#written]
      .filter(([name, path]) => !folders.get(name)?.includes(path))
      .map(([name, path]) => ({ name, persona: declaredPath(this.#target, path) }));
    if (entries.length === 0) return null;

    const listing = attempt(() => Folder.open(this.#target.workspace.disk, this.#parent).list());
    // A persona file of the parent's own would make it one persona, so each new folder is a root instead.
    const hidesChildren = !(listing instanceof AccessError) && personaFilesIn(listing).length > 0;
    const roots = hidesChildren
      ? entries.map(({ persona }) => persona)
      : [declaredPath(this.#target, this.#parent)];
    await addToCatalog(this.#target, { roots, entries });
    return catalog.file;
  }
}
