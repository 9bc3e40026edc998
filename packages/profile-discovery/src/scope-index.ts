import type { Catalog } from "@po-profiles/profile-config";
import { asProfileError, type Diagnostic, type Problem } from "@po-profiles/profile-diagnostics";
import { Candidate, type Contents } from "./candidate.ts";
import { entryConfiner } from "./confine-entries.ts";
import { discoverRoot, type Discovery } from "./discover-root.ts";
import { expandRoot, type RootFolder } from "./expand-roots.ts";
import { FolderGate } from "./folder-gate.ts";
import { NameIndex } from "./name-index.ts";
import type { PersonaStage } from "./persona-stage.ts";

/** Which names one scope may define, and where. Building it reads no persona file. */
export interface ScopeIndex {
  readonly catalog: Catalog;
  readonly discoveries: readonly Discovery[];
  /** Null for an entry that cannot be looked at: it is invalid, or its folder awaits approval. */
  readonly entries: ReadonlyMap<string, Candidate | null>;
  /** Folders outside the repository that await approval. */
  readonly pending: readonly Problem[];
  /** Invalid roots and entries. */
  readonly errors: readonly Diagnostic[];
  /** The names of entries and of the roots' folders, whether or not they turn out to be personas. */
  readonly names: () => string[];
  /** The folders of one name among the roots, the latest root first. */
  readonly discovered: (name: string) => readonly Candidate[];
}

export async function indexScope(stage: PersonaStage, catalog: Catalog): Promise<ScopeIndex> {
  const { workspace } = stage;
  const gate = new FolderGate(stage, catalog);
  const contents: Contents = new Map();
  const errors: Diagnostic[] = [];
  const roots = new Map<string, RootFolder>();
  const discoveries = new Map<string, Discovery>();

  // A root that is given again is looked at once, in its last place.
  const declaredRoots = catalog.roots.filter(lastOfItsValue(catalog.roots));
  for (const declared of declaredRoots) {
    try {
      for (const root of await expandRoot(workspace, catalog, gate, declared)) {
        await workspace.pacer.pause();
        const { path, folder } = root;
        roots.set(path, root);
        if (!folder) continue;
        const discovery =
          discoveries.get(path) ??
          (await discoverRoot(workspace, catalog.scope.name, root, folder, contents));
        discoveries.delete(path);
        discoveries.set(path, discovery);
      }
    } catch (thrown) {
      const failed = asProfileError(thrown);
      if (failed.code === "cancelled") throw failed;
      errors.push(...failed.diagnostics);
    }
  }

  const confine = entryConfiner(workspace, catalog, gate, [...roots.values()], contents);
  const entries = new Map<string, Candidate | null>();
  await workspace.pacer.each(catalog.entries, (entry) => {
    const confined = confine(entry);
    entries.set(entry.name, confined instanceof Candidate ? confined : null);
    if (confined !== null && !(confined instanceof Candidate)) errors.push(confined);
  });

  const byName = new NameIndex([...discoveries.values()]);
  return {
    catalog,
    discoveries: [...discoveries.values()],
    entries,
    pending: [...gate.pending.values()],
    errors,
    names: () => [...entries.keys(), ...byName.names()],
    discovered: (name) => byName.candidates(name),
  };
}

function lastOfItsValue(roots: Catalog["roots"]): (root: Catalog["roots"][number]) => boolean {
  const last = new Map(roots.map((root) => [root.value, root]));
  return (root) => last.get(root.value) === root;
}
