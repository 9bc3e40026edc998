import { dirname, join, relative, resolve } from "node:path";
import {
  ancestors,
  canonicalPath,
  createFolder,
  exists,
  Folder,
  type FolderFiles,
  isInside,
} from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, failure, orNull, warning } from "@po-profiles/profile-diagnostics";
import { AGENTS_FOLDER, type ScopeSurvey } from "@po-profiles/profile-discovery";
import { isMarkdown, MAX_PERSONA_FILE_BYTES, personaFilesIn } from "@po-profiles/persona-identity";
import { type Additions, addToCatalog } from "./edit-catalog.ts";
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

/**
 * Adds persona folders to a scope. Their root is declared before the first is written, so each is a persona as soon
 * as it appears, and a run that was cut short is completed by running it again.
 */
export class PersonaWriter {
  readonly #target: Target;
  readonly #before: ScopeSurvey;
  /** By name in lower case, since two that differ only in case are one folder on Windows and macOS. */
  readonly #taken: Map<string, string>;
  readonly #parent: string;
  readonly #written = new Map<string, string>();
  #prepared: Promise<string> | undefined;
  /** Set where no one root can reach the new folders, so that `finish` must declare each. */
  #declaresEach = false;
  #editedCatalog: string | null = null;

  private constructor(target: Target, before: ScopeSurvey) {
    this.#target = target;
    this.#before = before;
    this.#taken = new Map(
      [...before.folders].map(([name, [path]]) => [name.toLowerCase(), path ?? before.catalog.file]),
    );
    const agents = join(target.scope.base, AGENTS_FOLDER);
    const roots = before.containers.filter((root) => isOwnFolder(target, root));
    this.#parent = roots.includes(agents) ? agents : (roots[0] ?? agents);
  }

  /** Writes nothing. Throws for a catalog that is not valid. */
  static async open(target: Target): Promise<PersonaWriter> {
    return new PersonaWriter(target, await survey(target));
  }

  /** The folder of the scope's persona that has this name, in any letter case. */
  folderOf(name: string): string | undefined {
    return this.#taken.get(name.toLowerCase());
  }

  /**
   * The folder appears whole or not at all, and never over another. Gives its path. An undeclared folder that
   * holds these very files is what a cut-short run left, and counts as written.
   */
  async write(name: string, files: FolderFiles): Promise<string> {
    const { disk } = this.#target.workspace;
    const path = join(this.#parent, name);
    const isThere = writing(path, () => exists(disk, path));
    const taken = this.folderOf(name) ?? (isThere && !holds(this.#target, path, files) ? path : undefined);
    if (taken !== undefined) {
      const message = `the name "${name}" is taken`;
      throw failure("already-exists", { file: taken, message, hint: "choose another name" });
    }
    const realParent = await (this.#prepared ??= this.#prepare());
    if (!isThere) writing(path, () => createFolder(disk, join(realParent, name), files));
    this.#written.set(name, path);
    this.#taken.set(name.toLowerCase(), path);
    return path;
  }

  /**
   * The folders are there by now, so a failure here is reported beside them instead of thrown.
   * `asEntries` declares them by name too, which lets a personal one win over a repository's folder.
   */
  async finish({ asEntries = false } = {}): Promise<Finished> {
    const { report } = this.#target.workspace;
    const entries = [...this.#written].map(([name, path]) => ({
      name,
      persona: declaredPath(this.#target, path),
    }));
    if (asEntries || this.#before.catalog.form === "flat") await this.#declare({ entries });
    else if (this.#declaresEach) await this.#declare({ roots: entries.map(({ persona }) => persona) });
    if (!asEntries) await report.tolerate(() => this.#warnOfNamesakes());
    this.#warnOfDotfiles();
    return { editedCatalog: this.#editedCatalog, diagnostics: report.diagnostics };
  }

  /** Makes the parent folder and declares it. Gives its real path. */
  async #prepare(): Promise<string> {
    const { workspace, scope } = this.#target;
    const { catalog, containers, folders } = this.#before;
    const parent = this.#parent;
    const realParent = ensureInScope(this.#target, parent);
    const isRoot = (path: string): boolean =>
      catalog.roots.some(({ value }) => resolve(scope.base, value) === path);
    if (catalog.form === "flat" || containers.includes(parent) || isRoot(join(parent, "*")))
      return realParent;

    const listing = writing(parent, () => Folder.open(workspace.disk, realParent).list());
    // A catalog that declares some personas and leaves these folders out must go on leaving them out.
    this.#declaresEach =
      folders.size > 0 &&
      listing.some(
        (entry) => !entry.isFile() && !folders.get(entry.name)?.includes(join(parent, entry.name)),
      );
    if (this.#declaresEach) return realParent;
    // With house rules in it, the parent would be one persona. A star makes a root of each folder instead.
    const root = personaFilesIn(listing).length > 0 ? join(parent, "*") : parent;
    await this.#declare({ roots: [declaredPath(this.#target, root)] });
    return realParent;
  }

  async #declare(additions: Additions): Promise<void> {
    const isEdited = await this.#target.workspace.report.tolerate(() =>
      addToCatalog(this.#target, additions),
    );
    if (isEdited) this.#editedCatalog = this.#before.catalog.file;
  }

  /** Where `profiles.yaml` is a link into dotfiles, it reaches another machine, and a folder beside the link does not. */
  #warnOfDotfiles(): void {
    const { workspace, scope } = this.#target;
    const { disk, report } = workspace;
    const dotfiles = dirname(canonicalPath(disk, this.#before.catalog.file));
    if (scope.boundary || this.#written.size === 0 || isInside(dotfiles, canonicalPath(disk, this.#parent)))
      return;
    const message =
      "this folder is not in the dotfiles that profiles.yaml links to, so another machine will lack what is new in it";
    const hint = `move what is new to ${join(dotfiles, relative(scope.base, this.#parent))}, and link it back`;
    report.add([warning("persona-advice", { file: this.#parent, message, hint })]);
  }

  async #warnOfNamesakes(): Promise<void> {
    const { workspace, scope } = this.#target;
    for (const other of workspace.scopes.filter(({ name }) => name !== scope.name)) {
      // A fault in the other scope is no fault of this write.
      const surveyed = await survey({ workspace, scope: other }).catch(asProfileError);
      for (const [name, file] of this.#written) {
        if (!("folders" in surveyed && surveyed.folders.has(name))) continue;
        const message = `there is a ${other.name} persona named "${name}" too, and here one hides the other`;
        const hint = `${scope.name}:${name} always selects the new one`;
        workspace.report.add([warning("persona-shadowed", { file, message, hint })]);
      }
    }
  }
}

/** A root elsewhere on the disk, or inside a clone that lies in `~/.po`, may be somebody else's. */
function isOwnFolder({ workspace: { disk }, scope }: Target, root: string): boolean {
  if (scope.boundary) return true;
  const below = [...ancestors(root)].filter(
    (folder) => folder !== scope.base && isInside(scope.base, folder),
  );
  return (
    below.length > 0 &&
    !below.some((folder) => exists(disk, join(folder, ".git"))) &&
    orNull(() => Folder.open(disk, scope.base, scope.links).confined().enter(root)) !== null
  );
}

function holds({ workspace: { disk } }: Target, path: string, files: FolderFiles): boolean {
  const read = (file: string): Uint8Array =>
    Folder.open(disk, path).confined().read(file, { limit: MAX_PERSONA_FILE_BYTES });
  return [...files].every(([file, content]) => orNull(() => Buffer.from(content).equals(read(file))));
}
