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
  type ProfileError,
  type Report,
} from "@po-profiles/profile-diagnostics";
import { passedOver } from "./disk/passed-over.ts";
import { PersonaFolders } from "./disk/persona-folders.ts";
import { Root, rootSource } from "./disk/root-source.ts";
import { parseSelector } from "./pick-offer.ts";
import type { Offer, Source } from "./source.ts";

/** Definitions that the application fetches, as from a database. */
export interface PersonaLoader {
  names(): Iterable<string> | Promise<Iterable<string>>;
  /** Null means that there is none. A throw fails the call. */
  load(name: string): PersonaDefinition | null | undefined | Promise<PersonaDefinition | null | undefined>;
}

/** Personas that a host application brings. They need no `profiles.yaml` and no approval. */
export type ApplicationPersonas =
  | { readonly dir: string; readonly fs?: FileSystem | undefined }
  | { readonly files: EmbeddedFiles; readonly root?: string | undefined }
  | { readonly definitions: readonly PersonaDefinition[] }
  | PersonaLoader;

/** A loader's source, which can be told to ask its loader no more. */
export interface LoadedSource extends Source {
  /** Loads all, with the parents that `names` leaves out. Any other name is absent from then on. */
  hold(failures: Report): Promise<Source>;
}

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
  const folder = attemptRead(open);
  if (folder instanceof Fault) throw refuse(folder);
  const roots = [new Root(label, folder, folders, refuse)];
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

export function loadedSource(
  { pacer, keep }: Pick<Places, "pacer" | "keep">,
  loader: PersonaLoader,
  label: string,
): LoadedSource {
  const loaded = new Map<string, Promise<Offer[]>>();
  let listed: Promise<string[]> | undefined;
  let isHeld = false;

  // What was thrown may hold a query or a path, so it is only the cause.
  async function ask<T>(method: string, call: () => T | Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (cause) {
      throw failure("source-failed", {
        file: label,
        message: `${method} failed`,
        hint: "the error's cause says why",
        cause,
      });
    }
  }

  async function listNames(): Promise<string[]> {
    const given: unknown = await ask("names", () => loader.names());
    const names =
      typeof given === "object" && given !== null && Symbol.iterator in given
        ? [...(given as Iterable<unknown>)]
        : [null];
    if (names.every(isDefinitionName)) return names;
    const hint = "give a list of strings, each a name that a definition can have";
    throw failure("source-failed", {
      file: label,
      message: "names gave something that is not a persona's name",
      hint,
    });
  }

  async function load(name: string): Promise<Offer[]> {
    const definition = await ask("load", () => loader.load(name));
    if (definition === null || definition === undefined) return [];
    const path = `${label}/${name}`;
    const content = attemptRead(() =>
      keep(path, () => {
        const read = readDefinition(definition, path);
        if (definition.name === name) return read;
        throw new Fault("invalid", {
          file: path,
          message: "name is not the one that load was asked for",
          hint: "match names exactly",
        });
      }),
    );
    return [{ name, source: { scope: "application", kind: "discovered", path }, identity: path, content }];
  }

  const source: LoadedSource = {
    scope: "application",
    kind: "discovered",
    names: () => (listed ??= listNames()),
    find(name) {
      if (!loaded.has(name) && !isHeld && isDefinitionName(name)) loaded.set(name, load(name));
      return loaded.get(name) ?? [];
    },
    async hold(failures) {
      // It grows as it is iterated.
      const names = new Set(await source.names());
      for (const name of names) {
        await pacer.pause();
        const [offer] = (await failures.tolerate(() => source.find(name, "use"))) ?? [];
        const parent = offer?.content instanceof Fault ? undefined : offer?.content.header.extends;
        if (parent !== undefined) names.add(parseSelector(parent).name);
      }
      isHeld = true;
      return source;
    },
  };
  return source;
}
