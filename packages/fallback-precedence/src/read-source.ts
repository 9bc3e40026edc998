import { posix, resolve } from "node:path";
import { type Workspace } from "@po-profiles/profile-config";
import { asDisk, byName, Folder, readNamedFile, readTree } from "@po-profiles/profile-confinement";
import { attempt, failure, Fault, fileFault, tooLarge, warning } from "@po-profiles/profile-diagnostics";
import type { ModelSource } from "./model-source.ts";

/** One file of a source: its bytes, or why they could not be had. */
export interface SourceFile {
  readonly path: string;
  readonly content: Uint8Array | Fault;
}

const MAX_BYTES = 64 * 1024;
const isDotEntry = (name: string): boolean => name.startsWith(".");
const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name);

/** Throws `model-profile-load` where the source itself cannot be used. */
export async function readSource(workspace: Workspace, source: ModelSource): Promise<SourceFile[]> {
  const { optional = false } = source;
  if ("files" in source) return embeddedFiles(source.files, source.root ?? ".", optional);
  const disk = source.fs ? asDisk(source.fs) : workspace.disk;
  const path = sourcePath(workspace, source);
  if ("dir" in source) return readFolder(workspace, path, () => Folder.open(disk, path), optional);

  const content = attempt(() => readNamedFile(disk, path, MAX_BYTES));
  return content instanceof Fault ? refuseSource(path, content, optional) : [{ path, content }];
}

export function sourcePath(
  { cwd }: Workspace,
  source: { readonly dir: string } | { readonly file: string },
): string {
  return resolve(cwd, "dir" in source ? source.dir : source.file);
}

/** Each YAML file at any depth. Dot-entries are left out: a mounted ConfigMap has each file twice. */
export async function readFolder(
  { pacer, report }: Workspace,
  path: string,
  open: () => Folder,
  optional: boolean,
): Promise<SourceFile[]> {
  const top = attempt(open);
  if (top instanceof Fault) return refuseSource(path, top, optional);
  const files = await readTree(top, path, { skips: isDotEntry, wants: isYaml, limit: MAX_BYTES, pacer });
  // What an editor on Windows makes of the name. Unread, an override would silently not apply.
  for (const { path: file } of files.filter((found) => /\.ya?ml\.txt$/i.test(found.path))) {
    report.add([
      warning("misnamed-file", { file, message: "this file is not read", hint: "end its name in .yaml" }),
    ]);
  }
  return files.filter((file): file is SourceFile => file.content !== null);
}

function embeddedFiles(
  texts: Readonly<Record<string, string>>,
  root: string,
  optional: boolean,
): SourceFile[] {
  const normalise = (path: string): string => posix.resolve("/", path.replaceAll("\\", "/"));
  const under = Object.entries(texts)
    .map(([path, text]) => ({ path, text, name: posix.relative(normalise(root), normalise(path)) }))
    .filter(({ name }) => !name.startsWith("../"));
  if (under.length === 0 && normalise(root) !== "/")
    return refuseSource(root, fileFault("missing"), optional);
  return under
    .filter(({ name }) => isYaml(name) && !name.split("/").some(isDotEntry))
    .toSorted(byName)
    .map(({ path, text }) => ({
      path,
      content: Buffer.byteLength(text) > MAX_BYTES ? tooLarge(MAX_BYTES) : Buffer.from(text),
    }));
}

function refuseSource(file: string, refusal: Fault, optional: boolean): [] {
  if (optional && refusal.reason === "missing") return [];
  throw failure("model-profile-load", refusal.about("the model profile source", { file }));
}
