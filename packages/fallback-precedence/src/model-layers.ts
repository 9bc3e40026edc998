import { basename, dirname, join, posix, resolve } from "node:path";
import { type Keep, openInScope, type Places, type Scope } from "@po-profiles/profile-config";
import {
  asDisk,
  type EmbeddedFiles,
  byName,
  Folder,
  readTree,
  type TreeFile,
} from "@po-profiles/profile-confinement";
import { asFault, attemptRead, Fault, fileFault, once, tooLarge } from "@po-profiles/profile-diagnostics";
import { BUILT_IN_PROFILES } from "./built-in-profiles.ts";
import { fileContents } from "./file-contents.ts";
import { type Layer, type LayerContents, memoryContents } from "./layer.ts";
import type { ModelDefinition, ModelOptions, ModelSource } from "./model-profile.ts";

const MAX_FILE_BYTES = 64 * 1024;
// Each link to a file counts anew, so a small clone cannot fill the memory.
const MAX_FOLDER_BYTES = 4 * 1024 * 1024;

// Dot-entries are left out, because a mounted ConfigMap has each file twice.
const isDotEntry = (name: string): boolean => name.startsWith(".");
const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name);

/** The layers, highest first. None of them is read yet. */
export function modelLayers(places: Places, options: ModelOptions = {}): Layer[] {
  const { profiles, configured, fallback, builtIn = true } = options;
  const { operator, repository } = places;
  const layers: Layer[] = [];
  if (profiles) layers.push(memoryLayer("in-memory", "application", profiles as readonly ModelDefinition[]));

  if (configured) layers.push(namedLayer(places, "configured", configured));
  else if (configured === undefined && operator) layers.push(scopeLayer(places, "configured", operator));

  if (fallback) layers.push(namedLayer(places, "fallback", fallback));
  else if (fallback === undefined && repository)
    layers.push(...repository.scopes.map((scope) => scopeLayer(places, "fallback", scope)).toReversed());
  else if (fallback === undefined && places.withheld?.includes("cwd"))
    layers.push({ ...memoryLayer("fallback", "repository", []), withheld: places.withheld });

  if (builtIn) layers.push(memoryLayer("built-in", undefined, BUILT_IN_PROFILES));
  return layers;
}

function memoryLayer(name: Layer["name"], scope: Layer["scope"], all: readonly ModelDefinition[]): Layer {
  return { name, path: null, scope, open: once(() => Promise.resolve(memoryContents(all))) };
}

function scopeLayer(places: Places, name: Layer["name"], scope: Scope): Layer {
  const path = join(scope.configFolder, "models");
  const read = (): Promise<TreeFile[]> => readFolder(places, path, openInScope(places.disk, scope, path));
  const open = once(() => contentsOf(places, path, true, read));
  return { name, path, scope: scope.name, open };
}

function namedLayer(places: Places, name: Layer["name"], source: ModelSource): Layer {
  // Off the usual disk, a path does not tell this layer's file from another's.
  const keepApart: Keep = (key, parse) => places.keep(`models.${name}:${key}`, parse);
  const own = "files" in source || source.fs ? { ...places, keep: keepApart } : places;
  const optional = source.optional ?? false;
  if ("files" in source) {
    const { files, root = "." } = source;
    const open = once(() => contentsOf(own, root, optional, () => embeddedFiles(files, root)));
    return { name, path: null, scope: "application", open };
  }
  const disk = source.fs ? asDisk(source.fs) : places.disk;
  const path = resolve(places.cwd, "dir" in source ? source.dir : source.file);
  const read = (): TreeFile[] | Promise<TreeFile[]> =>
    "dir" in source ? readFolder(places, path, Folder.open(disk, path)) : [readOneFile(disk, path)];
  return { name, path, scope: "application", open: once(() => contentsOf(own, path, optional, read)) };
}

/** A source that cannot be used at all has no files, and is itself what is unreadable. */
async function contentsOf(
  places: Places,
  file: string,
  isOptional: boolean,
  read: () => TreeFile[] | Promise<TreeFile[]>,
): Promise<LayerContents> {
  try {
    return fileContents(places, await read());
  } catch (thrown) {
    const fault = asFault(thrown);
    if (fault.isPassing) throw fault;
    const isFine = isOptional && fault.reason === "missing";
    return {
      ...memoryContents([]),
      unreadable: isFine ? [] : [fault.about("the model profile source", { file })],
    };
  }
}

function readFolder({ pacer }: Places, path: string, folder: Folder): Promise<TreeFile[]> {
  const limits = { limit: MAX_FILE_BYTES, total: MAX_FOLDER_BYTES };
  return readTree(folder, path, { skips: isDotEntry, wants: isYaml, ...limits, settled: true, pacer });
}

function readOneFile(disk: Places["disk"], path: string): TreeFile {
  const content = attemptRead(() =>
    Folder.open(disk, dirname(path)).read(basename(path), { limit: MAX_FILE_BYTES, settled: true }),
  );
  if (content instanceof Fault && content.reason === "missing") throw content;
  return { path, content };
}

function embeddedFiles(texts: EmbeddedFiles, root: string): TreeFile[] {
  const normalise = (path: string): string => posix.resolve("/", path.replaceAll("\\", "/"));
  const under = Object.entries(texts)
    .map(([path, text]) => ({ path, text, name: posix.relative(normalise(root), normalise(path)) }))
    .filter(({ name }) => !name.startsWith("../"));
  if (under.length === 0 && normalise(root) !== "/") throw fileFault("missing");
  return under
    .filter(({ name }) => isYaml(name) && !name.split("/").some(isDotEntry))
    .toSorted(byName)
    .map(({ path, text }) => ({
      path,
      content: Buffer.byteLength(text) > MAX_FILE_BYTES ? tooLarge(MAX_FILE_BYTES) : Buffer.from(text),
    }));
}
