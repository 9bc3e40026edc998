import { resolve } from "node:path";
import { approvalProblem, type Places, withHome } from "@po-profiles/profile-config";
import { Folder, isInside, isOnOtherShare } from "@po-profiles/profile-confinement";
import {
  asFault,
  attemptRead,
  type DiagnosticCode,
  Fault,
  HINTS,
  type Problem,
} from "@po-profiles/profile-diagnostics";
import type { Asked, IsApproved, PersonaGrant } from "@po-profiles/profile-discovery";
import { Collection } from "./collection.ts";
import type { Declaration, FolderDeclaration, GitDeclaration } from "./declarations.ts";
import { type FetchedFiles, openFetched } from "./fetched-files.ts";
import { folderFiles } from "./folder-files.ts";

/** A collection that can be read, or why it cannot. */
export type Opened =
  | { readonly state: "ready"; readonly collection: Collection; readonly fetched: FetchedFiles | null }
  | {
      readonly state: "not-installed" | "not-approved" | "missing";
      readonly code: DiagnosticCode;
      readonly problem: Problem;
    };

/** A folder collection's folder, of which nothing has been read. */
export interface Reached {
  readonly folder: Folder;
  /** Set where a repository names a folder outside itself. */
  readonly asked: Asked | null;
}

export async function openCollection(
  places: Places,
  declaration: Declaration,
  isApproved: IsApproved,
): Promise<Opened> {
  try {
    return declaration.kind === "git"
      ? openGit(places, declaration, isApproved)
      : await openFolder(places, declaration, isApproved);
  } catch (thrown) {
    const fault = asFault(thrown);
    if (fault.isPassing) throw fault;
    const message = `the collection "${declaration.name}" cannot be read: ${fault.message}`;
    const place = declaration.place(declaration.kind);
    return { state: "missing", code: "collection-missing", problem: { ...place, message, hint: fault.hint } };
  }
}

/** What lets a repository read the text of a URL. Null for the user's own collections, which need nothing. */
export function acceptanceOf({ scope, file, url }: GitDeclaration): PersonaGrant | null {
  return scope.boundary && { kind: "collection", file, url };
}

export function isAccepted(declaration: GitDeclaration, isApproved: IsApproved): boolean {
  const grant = acceptanceOf(declaration);
  return !grant || isApproved(grant);
}

export function notInstalled({ name, place }: GitDeclaration): Problem {
  return { ...place(), message: `the collection "${name}" is not installed here`, hint: HINTS.install };
}

export function reachFolder({ disk, home }: Places, declaration: FolderDeclaration): Reached | Fault {
  const { scope, file, name } = declaration;
  const path = resolve(scope.base, home === null ? declaration.folder : withHome(declaration.folder, home));
  if (scope.boundary && isOnOtherShare(scope.base, path)) {
    const hint = "name it by a drive letter, or make it a personal collection";
    return new Fault("outside", {
      message: "its folder is on a network share, which a repository may not name",
      hint,
    });
  }
  const folder = attemptRead(() => Folder.open(disk, path, scope.links).confined());
  if (folder instanceof Fault) return folder.about("its folder");
  if (!scope.boundary || isInside(scope.boundary.realPath, folder.realPath)) return { folder, asked: null };
  const request = `the repository reads the collection "${name}" from a folder outside itself`;
  const problem = (): Problem => approvalProblem(request, declaration.place("folder"));
  return { folder, asked: { grant: { kind: "folder", file, target: folder.realPath }, problem } };
}

function openGit(places: Places, declaration: GitDeclaration, isApproved: IsApproved): Opened {
  // One answer for both, so that a repository cannot tell what the user has fetched elsewhere.
  const fetched =
    isAccepted(declaration, isApproved) && openFetched(places, declaration.url, declaration.commit);
  if (fetched) return { state: "ready", collection: new Collection(fetched, declaration, places), fetched };
  return { state: "not-installed", code: "collection-missing", problem: notInstalled(declaration) };
}

async function openFolder(
  places: Places,
  declaration: FolderDeclaration,
  isApproved: IsApproved,
): Promise<Opened> {
  const reached = reachFolder(places, declaration);
  if (reached instanceof Fault) throw reached;
  const { folder, asked } = reached;
  if (asked && !isApproved(asked.grant))
    return { state: "not-approved", code: "approval-required", problem: asked.problem() };
  const files = await folderFiles(folder, declaration, places.pacer);
  return { state: "ready", collection: new Collection(files, declaration, places), fetched: null };
}
