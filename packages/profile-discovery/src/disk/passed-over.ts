import { basename, join, relative, sep } from "node:path";
import { isMarkdown, PERSONA_FILES, personaFilesIn } from "@po-profiles/persona-identity";
import { hasConfigFile, openInScope, type Places, type Scope } from "@po-profiles/profile-config";
import {
  byName,
  type DirectoryEntry,
  type Folder,
  isInside,
  type Pacer,
} from "@po-profiles/profile-confinement";
import { type Diagnostic, HINTS, orNull, type Problem, warning } from "@po-profiles/profile-diagnostics";
import { AGENTS_FOLDER } from "./entry-source.ts";
import { isPersona } from "./persona-folders.ts";
import type { RootChild, Root } from "./root-source.ts";

// What a slip, or an editor on Windows, makes of a persona file's name.
const MISNAMED = /^(?:profiles?|souls?|agents?)(?:\.md)?\.(?:txt|markdown|md)$/i;
// README.md, LICENSE.md and the like describe the folder.
const ABOUT_THE_FOLDER = /^(?:[A-Z_]+[._-]|readme)/;
const MAX_FILES_READ = 20;

export interface Surveyed {
  readonly roots: readonly Root[];
  /** The folders that are reached some other way, as a root or by an entry. */
  readonly reached: ReadonlySet<string>;
  /** What the roots are declared from. Null for an application's, which has one root to a source. */
  readonly base: string | null;
  /** A collection may read the single files. */
  readonly hasCollections?: boolean;
}

/** Warns of personas that the discovery rules leave out though their owner surely meant them. */
export async function passedOver(surveyed: Surveyed, pacer: Pacer): Promise<Diagnostic[]> {
  const { roots, reached, base, hasCollections } = surveyed;
  const problems: (Problem | undefined)[] = [];
  for (const root of roots) {
    const { isOnePersona, children } = root.listing;
    const starRoot =
      base === null ? null : `the root "${join(relative(base, root.path), "*").replaceAll(sep, "/")}"`;
    const hidden: RootChild[] = [];
    let hasPersona = isOnePersona;
    await pacer.each(children, (child) => {
      const listing = root.look(child);
      hasPersona ||= listing !== null;
      if (child.name.startsWith(".") || reached.has(child.path)) return;
      if (isOnePersona && isPersona(listing)) hidden.push(child);
      if (!isOnePersona && listing === null) problems.push(plainFolderProblem(child, reached, starRoot));
    });
    problems.push(ownFileProblem(root, hidden, starRoot));
    if (!hasPersona || !hasCollections) problems.push(singleFilesProblem(root, hasPersona));
  }
  return problems.flatMap((problem) => (problem ? warning("persona-passed-over", problem) : []));
}

/** Personal personas lie in `~/.po/agents`, so people look for the same place in a repository. */
export function misplacedAgents(places: Places, scope: Scope, realRoots: readonly string[]): Diagnostic[] {
  const file = join(scope.configFolder, AGENTS_FOLDER);
  if (scope.base === scope.configFolder || !hasConfigFile(places, scope, AGENTS_FOLDER)) return [];
  const folder = orNull(() => openInScope(places.disk, scope, file));
  if (!folder || realRoots.some((root) => isInside(folder.realPath, root))) return [];
  if (!orNull(() => folder.list().some((entry) => holdsPersona(folder, entry)))) return [];
  const message = "no root reaches this folder: a repository's paths start from the folder above";
  const hint = `add the root "${basename(scope.configFolder)}/${AGENTS_FOLDER}", or move the folder up`;
  return [warning("persona-passed-over", { file, message, hint })];
}

function ownFileProblem(
  root: Root,
  hidden: readonly RootChild[],
  starRoot: string | null,
): Problem | undefined {
  const {
    ownFiles: [own],
    isOnePersona,
  } = root.listing;
  if (!own) return undefined;
  const file = join(root.path, own.name);
  if (!isOnePersona) {
    const message =
      "this file is not read: it lies in a root of persona folders, and does not make that root a persona";
    return { file, message, hint: "move it into a folder of its own to make it a persona" };
  }
  if (hidden.length === 0) return undefined;
  return {
    file,
    message: `this file makes the root one persona, so the folders beside it are passed over: ${nameSome(hidden)}`,
    hint: starRoot ? `declare ${starRoot} to reach them` : "move it into a folder of its own",
  };
}

/** Beside persona folders a Markdown file may be a note, or have been imported. */
function singleFilesProblem(root: Root, hasPersona: boolean): Problem | undefined {
  const { path, listing } = root;
  if (listing.ownFiles.length > 0) return undefined;
  const all = listing.entries.filter(({ name }) => isMarkdown(name) && !ABOUT_THE_FOLDER.test(name));
  const isAgent = (file: DirectoryEntry): boolean =>
    !listing.children.some(({ name }) => `${name}.md` === file.name) && root.hasHeader(file);
  const files = hasPersona ? all.toSorted(byName).slice(0, MAX_FILES_READ).filter(isAgent) : all;
  if (files.length === 0) return undefined;
  const message = `a root's personas are folders, so single files are passed over: ${nameSome(files)}`;
  return { file: path, message, hint: HINTS.singleFiles };
}

function plainFolderProblem(
  { path, open }: RootChild,
  reached: ReadonlySet<string>,
  starRoot: string | null,
): Problem | undefined {
  const folder = orNull(open);
  const entries = folder && orNull(() => folder.list());
  if (!folder || !entries) return undefined;

  const misnamed = entries.find(({ name }) => MISNAMED.test(name));
  if (misnamed)
    return {
      file: join(path, misnamed.name),
      message: "this is not the name of a persona file",
      hint: `name it one of ${PERSONA_FILES.join(", ")}`,
    };
  const deeper = entries.filter(
    (entry) => !reached.has(join(path, entry.name)) && holdsPersona(folder, entry),
  );
  if (deeper.length === 0) return undefined;
  return {
    file: path,
    message: `discovery does not recurse, so the personas in this folder are passed over: ${nameSome(deeper)}`,
    hint: starRoot ? `add ${starRoot} to reach them` : "move them up, or give this folder as a source too",
  };
}

function holdsPersona(parent: Folder, entry: DirectoryEntry): boolean {
  return entry.isDirectory() && Boolean(orNull(() => personaFilesIn(parent.enter(entry).list()).length));
}

function nameSome(items: readonly { readonly name: string }[]): string {
  const names = items
    .toSorted(byName)
    .slice(0, 3)
    .map(({ name }) => name);
  return names.join(", ") + (items.length > names.length ? ` and ${items.length - names.length} more` : "");
}
