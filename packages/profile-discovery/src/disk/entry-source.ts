import { basename, dirname, join, resolve } from "node:path";
import { noPersonaFiles } from "@po-profiles/persona-identity";
import { type Catalog, type CatalogEntry, type Places, type Scope } from "@po-profiles/profile-config";
import { ancestors, type DirectoryEntry, Folder } from "@po-profiles/profile-confinement";
import {
  attemptRead,
  type Diagnostic,
  error,
  Fault,
  orNull,
  ProfileError,
} from "@po-profiles/profile-diagnostics";
import { entryGrant } from "../protections.ts";
import type { Source } from "../source.ts";
import type { FolderGate, RootFolder } from "./expand-roots.ts";
import { type PersonaFolders, withEscapeRemedy } from "./persona-folders.ts";

export const AGENTS_FOLDER = "agents";

/** An entry's folder, or why it cannot be looked at: the entry is invalid, or awaits approval. */
type Placed = { readonly entry: CatalogEntry; readonly path: string } & (
  | { readonly folder: Folder; readonly refusal?: undefined }
  | { readonly refusal: Diagnostic }
);

/** The personas that a catalog declares by name. Opening it holds each entry to its folders, and reads no file. */
export async function entrySource(
  places: Places,
  catalog: Catalog,
  gate: FolderGate,
  roots: readonly RootFolder[],
  folders: PersonaFolders,
): Promise<Source & Required<Pick<Source, "locate">>> {
  const scope = catalog.scope.name;
  const confine = entryConfiner(places, catalog.scope, gate, roots);
  const entries = new Map<string, Placed>();
  await places.pacer.each(catalog.entries, (entry) => entries.set(entry.name, confine(entry)));

  return {
    scope,
    kind: "explicit",
    diagnostics: [...entries.values()].flatMap(({ refusal }) =>
      refusal?.code === "invalid-config" ? refusal : [],
    ),
    asks: () => catalog.entries.flatMap((entry) => entryGrant(entry, scope) ?? []),
    names: () => Promise.resolve(entries.keys()),
    locate: (name) => [entries.get(name)?.path ?? []].flat(),
    find(name, reading) {
      const placed = entries.get(name);
      if (!placed) return [];
      if (placed.refusal) throw new ProfileError([placed.refusal]);
      const { entry, path, folder } = placed;
      const { identity, content } = folders.read(
        folders.list(path, () => folder) ?? noPersonaFiles(path),
        reading,
      );
      return [{ name, source: { scope, kind: "explicit", path }, identity, content, entry }];
    },
  };
}

/** Holds an entry's path to the folders that its file allows, both as it is written and as it really is. */
function entryConfiner(
  places: Places,
  scope: Scope,
  gate: FolderGate,
  roots: readonly RootFolder[],
): (entry: CatalogEntry) => Placed {
  const agents = join(scope.base, AGENTS_FOLDER);
  const written = new Map(roots.map(({ path, folder }) => [path, folder]));
  const real = new Set(roots.flatMap(({ folder }) => folder?.realPath ?? []));
  const openFolder = siblingOpener(places, scope);

  // `agents/` is opened only for an entry that goes through it, so an unused one asks for no approval.
  const openAgents = ({ persona }: CatalogEntry): void => {
    const folder = written.has(agents) ? undefined : attemptRead(() => gate.open(agents, persona.place));
    if (folder === undefined || folder instanceof Fault) return;
    written.set(agents, folder);
    if (folder) real.add(folder.realPath);
  };
  const isBelow = (path: string, folders: { has(path: string): boolean }): boolean => {
    for (const folder of ancestors(path)) if (folders.has(folder)) return true;
    return false;
  };

  return (entry) => {
    const { place, value } = entry.persona;
    const path = resolve(scope.base, value);
    const blocked = (): Placed => {
      const [first] = gate.blocked.values();
      return { entry, path, refusal: error("approval-required", first?.problem() ?? { message: "" }) };
    };
    const refuse = (cause: string, remedy: string | undefined): Placed => {
      const hint = value.includes("\\") ? "separate folders with /" : remedy;
      const message = `the persona folder of "${entry.name}" ${cause}`;
      return { entry, path, refusal: error("invalid-config", { ...place(), message, hint }) };
    };

    const allowed = [...ancestors(path)].filter((folder) => folder === agents || written.has(folder));
    if (allowed.length === 0)
      return refuse(
        "is outside agents/ and this file's roots",
        "move it into agents/, or add a root that holds it",
      );
    if (allowed.includes(agents)) openAgents(entry);
    if (allowed.some((folder) => written.get(folder) === null)) return blocked();

    const folder = attemptRead(() => openFolder(path));
    if (folder instanceof Fault) return refuse(folder.message, folder.hint);
    if (isBelow(folder.realPath, real)) return { entry, path, folder };
    openAgents(entry);
    if (isBelow(folder.realPath, real)) return { entry, path, folder };
    if (isBelow(folder.realPath, gate.blocked)) return blocked();
    const escape = attemptRead(() => scope.links(path, folder.realPath));
    if (!escape) return { entry, path, folder };
    return refuse(
      `leads outside agents/ and this file's roots, to ${folder.realPath}`,
      withEscapeRemedy(escape).hint,
    );
  };
}

interface Parent {
  readonly folder: Folder;
  readonly entries: ReadonlyMap<string, DirectoryEntry>;
}

/**
 * `Folder.open` for many paths that mostly share a parent. From the second of them on, one listing of the parent
 * says which are plain folders, and only the rest are resolved. A parent's names are never reported.
 */
function siblingOpener({ disk }: Places, { links }: Scope): (path: string) => Folder {
  const seen = new Set<string>();
  const parents = new Map<string, Parent | null>();
  const list = (path: string): Parent => {
    const folder = Folder.open(disk, path, links);
    return { folder, entries: new Map(folder.list().map((entry) => [entry.name, entry])) };
  };
  return (path) => {
    const above = dirname(path);
    if (seen.has(above) && !parents.has(above))
      parents.set(
        above,
        orNull(() => list(above)),
      );
    seen.add(above);
    const parent = parents.get(above);
    const entry = parent?.entries.get(basename(path));
    return parent && entry ? parent.folder.enter(entry) : Folder.open(disk, path, links);
  };
}
