import { join, resolve } from "node:path";
import { openInScope, type Places, type Scope } from "@po-profiles/profile-config";
import {
  asDisk,
  type EmbeddedFiles,
  type FileSystem,
  Folder,
  openEmbedded,
  Pacer,
} from "@po-profiles/profile-confinement";
import { failure, Fault, ProfileError } from "@po-profiles/profile-diagnostics";
import {
  definitionsSource,
  type ExampleDefinition,
  type ExampleLoader,
  fetchedSource,
} from "./defined-sources.ts";
import type { DiskLibrary } from "./library.ts";
import { type ExampleSource, librarySource } from "./source.ts";

export const LIBRARY_FOLDER = "prefills";

/** An application's examples: a library's folder, the same embedded, a list, or functions that fetch them. */
export type ApplicationExamples =
  | { readonly dir: string; readonly fs?: FileSystem | undefined }
  | { readonly files: EmbeddedFiles; readonly root?: string | undefined }
  | { readonly definitions: readonly ExampleDefinition[] }
  | ExampleLoader;

export interface ExampleOptions {
  /** The personal library. Null means none. Default: `~/.po/prefills`. */
  readonly prefillRoot?: string | null | undefined;
  /** The application's examples. In a list, the later source is over the earlier. */
  readonly examples?: ApplicationExamples | readonly ApplicationExamples[] | undefined;
}

/**
 * The personal library, the repository's and the application's sources, each scope's highest first. None is read
 * yet. Those of `earlier` that the application fetches are used again, as they are.
 */
export function exampleSources(
  places: Places,
  options: ExampleOptions = {},
  earlier: readonly ExampleSource[] = [],
): ExampleSource[] {
  const onDisk = (["personal", "repository"] as const).flatMap((scope) =>
    librariesOf(places, options, scope).map((library) => librarySource(scope, library, places.keep)),
  );
  const isWithheld = options.prefillRoot === undefined && places.operator && !places.personal;
  const withheld: ExampleSource = {
    ...definitionsSource("", []),
    scope: "personal",
    withheld: places.withheld,
    open: () => null,
  };
  const application = [options.examples ?? []].flat().map((option, index) => {
    const label = `examples[${index}]`;
    return (
      earlier.find(({ path, isFetched }) => isFetched && path === label) ?? sourceOf(places, option, label)
    );
  });
  return [...(isWithheld ? [withheld] : []), ...onDisk, ...application.toReversed()];
}

/** Where a scope's libraries are, whether or not they exist. The deepest of a repository's comes first. */
export function librariesOf(
  { disk, cwd, operator, personal, repository }: Places,
  { prefillRoot }: ExampleOptions,
  scope: Scope["name"],
): DiskLibrary[] {
  const inScope = (owner: Scope): DiskLibrary => {
    const path = join(owner.configFolder, LIBRARY_FOLDER);
    return { disk, path, open: () => openInScope(disk, owner, path) };
  };
  if (scope === "repository") return repository?.scopes.map(inScope).toReversed() ?? [];
  if (prefillRoot === undefined) return personal ? [inScope(personal)] : [];
  if (prefillRoot === null) return [];
  const path = resolve(cwd, prefillRoot);
  return [{ disk, path, open: () => Folder.open(disk, path, operator?.links) }];
}

function sourceOf(
  { disk, cwd, keep, pacer }: Places,
  option: ApplicationExamples,
  path: string,
): ExampleSource {
  const folderSource = (open: () => Folder): ExampleSource =>
    librarySource("application", { path, open, isRequired: true }, keep);
  if (typeof option === "object" && option !== null) {
    if ("load" in option) return fetchedSource(path, option, { keep, pacer });
    if ("definitions" in option) return definitionsSource(path, option.definitions);
    if ("files" in option) return folderSource(() => openEmbedded(option.files, option.root));
    if ("dir" in option)
      return folderSource(() => Folder.open(option.fs ? asDisk(option.fs) : disk, resolve(cwd, option.dir)));
  }
  throw failure("invalid-option", {
    message: `${path} is no source of examples`,
    hint: "give { dir }, { files }, { definitions } or { names, load }",
  });
}

/** Reads every source now, so that no later call touches a file or fetches. What is broken fails those calls. */
export async function holdExamples(sources: readonly ExampleSource[], pacer = new Pacer()): Promise<void> {
  for (const source of sources) {
    await unlessBroken(() => source.open());
    // Where `names` throws, nothing is known of the source, and so there is nothing to hold.
    const ids = await unlessBroken(() => source.ids(), "source-failed");
    for (const id of ids ?? []) {
      await pacer.pause();
      await unlessBroken(() => source.find(id));
    }
  }
}

async function unlessBroken<T>(read: () => T | Promise<T>, fatalCode?: string): Promise<T | null> {
  try {
    return await read();
  } catch (thrown) {
    if (thrown instanceof Fault && !thrown.isPassing) return null;
    if (thrown instanceof ProfileError && thrown.code !== fatalCode) return null;
    throw thrown;
  }
}
