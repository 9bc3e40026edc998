import { resolve } from "node:path";
import { isDefinitionName, type PersonaDefinition, readDefinition } from "@po-profiles/persona-identity";
import type { Places } from "@po-profiles/profile-config";
import {
  asDisk,
  type EmbeddedFiles,
  type FileSystem,
  Folder,
  openEmbedded,
} from "@po-profiles/profile-confinement";
import {
  attemptRead,
  type Diagnostic,
  failure,
  Fault,
  orThrow,
  type ProfileError,
} from "@po-profiles/profile-diagnostics";
import { passedOver } from "./disk/passed-over.ts";
import { PersonaFolders } from "./disk/persona-folders.ts";
import { Root, rootSource } from "./disk/root-source.ts";
import { loadedSource, type PersonaLoader } from "./loaded-source.ts";
import type { Source } from "./source.ts";

/** Personas that a host application brings. They need no `profiles.yaml` and no approval. */
export type ApplicationPersonas =
  | { readonly dir: string; readonly fs?: FileSystem | undefined }
  | { readonly files: EmbeddedFiles; readonly root?: string | undefined }
  | { readonly definitions: readonly PersonaDefinition[] }
  | PersonaLoader;

const definitionIndexes = new WeakMap<object, PersonaLoader>();

/** `label`, such as `personas[0]`, stands for its path in every message: a tenant may be shown those. */
export function applicationSource(places: Places, given: ApplicationPersonas, label: string): Source {
  if ("load" in given) return loadedSource(places, given, label);
  if ("definitions" in given) return loadedSource(places, indexDefinitions(given.definitions, label), label);
  const disk = "dir" in given && given.fs ? asDisk(given.fs) : places.disk;
  return folderSource(places, label, () =>
    "dir" in given
      ? Folder.open(disk, resolve(places.cwd, given.dir))
      : openEmbedded(given.files, given.root),
  );
}

/** Throws `invalid-option` unless each definition has a name of its own. The rest is judged when it is used. */
export function indexDefinitions(definitions: readonly PersonaDefinition[], label: string): PersonaLoader {
  const known = definitionIndexes.get(definitions);
  if (known) return known;
  const byName = new Map<string, PersonaDefinition>();
  for (const [index, definition] of definitions.entries()) {
    const [file, name] = [
      `${label}.definitions[${index}]`,
      (definition as Partial<PersonaDefinition> | null)?.name,
    ];
    if (!isDefinitionName(name))
      throw failure("invalid-option", attemptRead(() => readDefinition(definition, file)) as Fault);
    if (byName.has(name))
      throw failure("invalid-option", {
        file,
        message: "name is that of an earlier definition",
        hint: "keep one of the two",
      });
    byName.set(name, definition);
  }
  const loader: PersonaLoader = { names: () => byName.keys(), load: (name) => byName.get(name) };
  definitionIndexes.set(definitions, loader);
  return loader;
}

function folderSource(places: Places, label: string, open: () => Folder): Source {
  const refuse = (fault: Fault): ProfileError =>
    failure("source-failed", fault.about("the folder", { file: label }));
  const folders = new PersonaFolders(places.keep);
  const roots = [new Root(label, orThrow(open, refuse), folders, refuse)];
  const source = rootSource("application", roots, folders, places.pacer);
  let surveyed: Promise<Diagnostic[]> | undefined;
  return {
    ...source,
    async find(name, reading) {
      try {
        // Two maps of embedded files may hold the same path.
        return (await source.find(name, reading)).map((offer) => ({
          ...offer,
          identity: `${label} ${offer.identity}`,
        }));
      } catch (thrown) {
        throw thrown instanceof Fault ? thrown.with({ file: label }) : thrown;
      }
    },
    survey: () => (surveyed ??= passedOver({ roots, reached: new Set(), base: null }, places.pacer)),
  };
}
