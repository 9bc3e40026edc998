import {
  type Catalog,
  COLLECTIONS_FILE,
  hasConfigFile,
  type Places,
  readCatalog,
  type Scope,
} from "@po-profiles/profile-config";
import { type Diagnostic, Report } from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "../grants.ts";
import type { Source } from "../source.ts";
import { entrySource } from "./entry-source.ts";
import { FolderGate, invalidRoot, type RootFolder } from "./expand-roots.ts";
import { misplacedAgents, passedOver } from "./passed-over.ts";
import { PersonaFolders } from "./persona-folders.ts";
import { Root, rootSource } from "./root-source.ts";

/** The two sources that one `profiles.yaml` declares. */
export interface ScopeSources {
  readonly discovered: Source;
  readonly explicit: Source;
  /** The roots whose children are scanned, and which are not the match of a `*`. */
  readonly containers: () => string[];
}

/** Opens the catalog's roots and entries. It lists no root, and reads no persona file. */
export async function scopeSources(
  places: Places,
  catalog: Catalog,
  isApproved: IsApproved,
): Promise<ScopeSources> {
  const { scope } = catalog;
  const gate = new FolderGate(places, catalog, isApproved);
  const folders = new PersonaFolders(places.keep);
  const invalid = new Report();

  // A root that is given again counts once, in its last place.
  const opened = new Map<string, RootFolder>();
  const lastOfValue = new Map(catalog.roots.map((declared) => [declared.value, declared]));
  for (const declared of catalog.roots.filter((root) => lastOfValue.get(root.value) === root)) {
    await places.pacer.pause();
    for (const root of (await invalid.tolerate(() => gate.expand(declared))) ?? []) {
      opened.delete(root.path);
      opened.set(root.path, root);
    }
  }
  const roots = [...opened.values()].flatMap(({ path, folder, declared }) =>
    folder ? new Root(path, folder, folders, (fault) => invalidRoot(declared, fault)) : [],
  );
  const explicit = await entrySource(places, catalog, gate, [...opened.values()], folders);

  let surveyed: Promise<Diagnostic[]> | undefined;
  const survey = async (): Promise<Diagnostic[]> => {
    const reached = new Set([
      ...opened.keys(),
      ...catalog.entries.flatMap(({ name }) => explicit.locate(name)),
    ]);
    const hasCollections = hasConfigFile(places, scope, COLLECTIONS_FILE);
    const realRoots = [...opened.values()].flatMap(({ folder }) => folder?.realPath ?? []);
    return [
      ...(await passedOver({ roots, reached, base: scope.base, hasCollections }, places.pacer)),
      ...(hasCollections ? [] : misplacedAgents(places, scope, realRoots)),
    ];
  };
  return {
    explicit,
    discovered: {
      ...rootSource(scope.name, roots, folders, places.pacer),
      diagnostics: [...gate.warnings, ...invalid.diagnostics],
      blocked: [...gate.blocked.values()],
      survey: () => (surveyed ??= survey()),
    },
    containers: () =>
      roots.flatMap(({ path, listing }) =>
        listing.isOnePersona || opened.get(path)?.declared.value.includes("*") ? [] : path,
      ),
  };
}

/** What a scope's catalog reaches, from folder listings alone. */
export interface ScopeSurvey {
  readonly catalog: Catalog;
  readonly containers: readonly string[];
  /** The folders that hold each name, broken or shadowed ones included. */
  readonly folders: ReadonlyMap<string, readonly string[]>;
}

/** For authoring, which must work beside an invalid root or entry. It looks at no folder outside a repository. */
export async function surveyScope(places: Places, scope: Scope): Promise<ScopeSurvey> {
  const catalog = readCatalog(places, scope);
  const { explicit, discovered, containers } = await scopeSources(places, catalog, () => false);
  const folders = new Map<string, string[]>();
  await places.pacer.each([...(await explicit.names()), ...(await discovered.names())], (name) => {
    const paths = [explicit, discovered].flatMap((source) => source.locate?.(name) ?? []);
    if (paths.length > 0) folders.set(name, paths);
  });
  return { catalog, containers: containers(), folders };
}
