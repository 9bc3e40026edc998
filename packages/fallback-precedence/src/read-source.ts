import { basename, dirname, posix, resolve } from "node:path";
import { accessProblem, type Workspace } from "@po-profiles/profile-config";
import {
  AccessError,
  asDisk,
  attempt,
  byName,
  childPath,
  Folder,
  type Target,
  tooLarge,
} from "@po-profiles/profile-confinement";
import { failure, type Problem } from "@po-profiles/profile-diagnostics";
import type { ModelSource } from "./model-source.ts";

/** One file of a source: its bytes, or why they could not be had. */
export type SourceFile = { readonly path: string } & (
  | { readonly bytes: Uint8Array }
  | { readonly problem: Problem }
);

const MOST_BYTES = 64 * 1024;
const YAML_NAME = /\.ya?ml$/i;

/** Throws `model-profile-load` where the source itself cannot be used. */
export async function readSource(workspace: Workspace, source: ModelSource): Promise<SourceFile[]> {
  const { optional = false } = source;
  if ("files" in source) return embeddedFiles(source.files, source.root ?? ".", optional);
  const disk = source.fs ? asDisk(source.fs) : workspace.disk;
  const path = resolve(workspace.cwd, "dir" in source ? source.dir : source.file);
  if ("dir" in source) return readFolder(workspace, path, () => Folder.open(disk, path), optional);

  const bytes = attempt(() => Folder.open(disk, dirname(path)).read(basename(path), { limit: MOST_BYTES }));
  return bytes instanceof AccessError ? refuseSource(path, bytes, optional) : [{ path, bytes }];
}

/** Each YAML file at any depth, in name order. Dot-entries are left out: a mounted ConfigMap has each file twice. */
export async function readFolder(
  { pacer }: Workspace,
  path: string,
  open: () => Folder,
  optional: boolean,
): Promise<SourceFile[]> {
  const top = attempt(open);
  if (top instanceof AccessError) return refuseSource(path, top, optional);

  const files: SourceFile[] = [];
  const unreadable = (file: string, subject: string, refusal: AccessError): void => {
    files.push({ path: file, problem: accessProblem(subject, refusal, { file }) });
  };
  const read = (folder: Folder, target: Target, file: string): void => {
    const bytes = attempt(() => folder.read(target, { limit: MOST_BYTES }));
    if (bytes instanceof AccessError) unreadable(file, "the file", bytes);
    else files.push({ path: file, bytes });
  };

  // Keyed by real path, so that links cannot lead the walk in circles. It grows as it is iterated.
  const folders = new Map([[top.realPath, { folder: top, path }]]);
  for (const { folder, path: folderPath } of folders.values()) {
    const entries = attempt(() => folder.list());
    if (entries instanceof AccessError) unreadable(folderPath, "the folder", entries);
    await pacer.each(entries instanceof AccessError ? [] : entries.toSorted(byName), (entry) => {
      if (entry.name.startsWith(".")) return;
      const entryPath = childPath(folderPath, entry.name);
      const mayBeFolder = entry.isDirectory() || (entry.isSymbolicLink() && !folder.linksToFile(entry));
      if (!mayBeFolder) {
        if (YAML_NAME.test(entry.name)) read(folder, entry, entryPath);
        return;
      }
      const child = attempt(() => folder.enter(entry));
      if (child instanceof AccessError) unreadable(entryPath, "the entry", child);
      else if (!folders.has(child.realPath)) folders.set(child.realPath, { folder: child, path: entryPath });
    });
  }
  return files;
}

function embeddedFiles(
  texts: Readonly<Record<string, string>>,
  root: string,
  optional: boolean,
): SourceFile[] {
  const normalise = (path: string): string => posix.join("/", path.replaceAll("\\", "/"));
  const under = Object.entries(texts)
    .map(([path, text]) => ({ path, text, name: posix.relative(normalise(root), normalise(path)) }))
    .filter(({ name }) => !name.startsWith("../"));
  if (under.length === 0 && normalise(root) !== "/")
    return refuseSource(root, new AccessError("missing"), optional);
  return under
    .filter(({ name }) => YAML_NAME.test(name) && !/(?:^|\/)\./.test(name))
    .toSorted(byName)
    .map(({ path, text }) => {
      const bytes = Buffer.from(text);
      return bytes.length > MOST_BYTES
        ? { path, problem: accessProblem("the file", tooLarge(MOST_BYTES), { file: path }) }
        : { path, bytes };
    });
}

function refuseSource(file: string, refusal: AccessError, optional: boolean): [] {
  if (optional && refusal.reason === "missing") return [];
  throw failure("model-profile-load", accessProblem("the model profile source", refusal, { file }));
}
