import { basename, join, relative, resolve, sep } from "node:path";
import {
  acceptanceOf,
  Collection,
  type Declaration,
  type FolderDeclaration,
  folderFiles,
  type GitDeclaration,
  parseDeclarations,
  reachFolder,
  readDeclarations,
  repositoryName,
} from "@po-profiles/persona-collections";
import { withHome } from "@po-profiles/profile-config";
import { canonicalPath, exists, isInside, untilSettled } from "@po-profiles/profile-confinement";
import { asProfileError, failure, Fault } from "@po-profiles/profile-diagnostics";
import { approveGrants } from "@po-profiles/profile-trust";
import type { Target } from "../target-scope.ts";
import { type Call, type CollectionOptions, inTarget } from "./collection-call.ts";
import { byCause, type Left } from "./count-left.ts";
import { addEntry, alreadyDeclared, type Entry } from "./edit-collections.ts";
import { withFetched } from "./fetch-commit.ts";

export interface AddOptions extends CollectionOptions {
  /** What its personas' names start with. Default: the name of the repository or folder. */
  readonly as?: string | undefined;
  /** The branch or tag to follow. Default: the default branch. */
  readonly ref?: string | undefined;
  readonly paths?: readonly string[] | undefined;
  readonly include?: readonly string[] | undefined;
}

export interface AddedCollection {
  readonly name: string;
  /** The `collections.yaml`. */
  readonly file: string;
  /** Null for a folder. */
  readonly commit: string | null;
  readonly personas: readonly string[];
  readonly left: readonly Left[];
}

type Found = Pick<AddedCollection, "personas" | "left">;

const GITHUB_NAME = /^[A-Za-z\d][\w-]*\/[\w.-]+$/;
// One letter before the colon is a drive.
const URL_START = /^[^/\\:]{2,}:/;
const NO_COMMIT = "0".repeat(40);

/** Declares a git URL, an `owner/repo` on GitHub or a folder as a collection. It must hold a persona. */
export function addCollection(source: string, options: AddOptions = {}): Promise<AddedCollection> {
  return inTarget(options, async (call) => {
    const origin = originOf(call, source);
    const name =
      options.as ??
      nameFor(
        "git" in origin ? repositoryName(origin.git) : basename(resolve(call.scope.base, origin.folder)),
      );
    const unlessEmpty = (list: readonly string[] | undefined): typeof list =>
      list?.length ? list : undefined;
    const entry = {
      ...origin,
      ref: options.ref,
      commit: "git" in origin ? NO_COMMIT : undefined,
      paths: unlessEmpty(options.paths),
      include: unlessEmpty(options.include),
    };
    const declaration = checked(call, name, entry);
    const namesake = readDeclarations(call.workspace, call.scope).find((other) => other.name === name);
    if (namesake) throw alreadyDeclared(namesake);

    const added =
      declaration.kind === "git"
        ? await addGit(call, declaration, entry)
        : await addFolder(call, declaration, entry);
    return { name, file: declaration.file, ...added };
  });
}

/** The file is written last, so that it never pins what cannot be read. */
function addGit(call: Call, declaration: GitDeclaration, entry: Entry): Promise<Found & { commit: string }> {
  const { workspace } = call;
  const { url, ref } = declaration;
  return withFetched(call, { url, ref }, ref ?? "HEAD", async ({ commit, files, keep }) => {
    const found = await foundIn(new Collection(files, declaration, workspace), declaration, url);
    await keep();
    await approveGrants(workspace, [acceptanceOf(declaration) ?? []].flat());
    await addEntry(workspace, { ...declaration, commit }, { ...entry, commit });
    return { commit, ...found };
  });
}

/** The user has named the folder themselves, so one outside the repository needs no further approval. */
async function addFolder(
  { workspace }: Call,
  declaration: FolderDeclaration,
  entry: Entry,
): Promise<Found & { commit: null }> {
  const reached = reachFolder(workspace, declaration);
  if (reached instanceof Fault) {
    const hint = "give a git URL or a folder; a single file can be imported instead";
    throw failure("collection-missing", {
      message: `${declaration.folder} is no folder that can be read`,
      hint,
      cause: reached.cause,
    });
  }
  const found = await untilSettled(async () => {
    const files = await folderFiles(reached.folder, declaration, workspace.pacer);
    return foundIn(new Collection(files, declaration, workspace), declaration, declaration.folder);
  });
  await approveGrants(workspace, reached.asked ? [reached.asked.grant] : []);
  await addEntry(workspace, declaration, entry);
  return { commit: null, ...found };
}

async function foundIn(collection: Collection, { name }: Declaration, source: string): Promise<Found> {
  const [unmatched] = collection.unmatchedPaths();
  if (unmatched !== undefined) {
    const hint = "give the path from its top, in its exact letter case";
    throw failure("collection-missing", {
      message: `${source} has no Markdown or TOML file at "${unmatched}"`,
      hint,
    });
  }
  const inventory = await collection.inventory();
  const left = byCause(inventory.left);
  if (inventory.members.length > 0)
    return { personas: inventory.members.map((member) => `${name}/${member.name}`), left };
  const causes = left.map(({ reason, paths }) => `${reason} (${paths.length})`).join("; ");
  throw failure("collection-missing", {
    message: `${source} holds no persona${causes && `; its files are left for: ${causes}`}`,
    hint: "a persona is a folder with a SOUL.md, profile.md or system.md, or an agent's file with a name or a description",
  });
}

function originOf({ workspace, scope }: Call & Target, source: string): { git: string } | { folder: string } {
  const { disk, cwd, home } = workspace;
  if (URL_START.test(source)) return { git: refusePage(source) };
  const path = resolve(cwd, home === null ? source : withHome(source, home));
  if (!exists(disk, path) || source === "") {
    if (GITHUB_NAME.test(source)) return { git: `https://github.com/${source}` };
    const hint = "give a git URL, OWNER/REPOSITORY on GitHub, or a folder";
    throw failure("invalid-option", { message: "the source is no URL, and there is no such folder", hint });
  }
  // Written so that it holds in a colleague's clone, and in another home folder.
  const from = (base: string): string =>
    relative(canonicalPath(disk, base), canonicalPath(disk, path)).replaceAll(sep, "/");
  const holds = (base: string): boolean => isInside(canonicalPath(disk, base), canonicalPath(disk, path));
  if (holds(scope.boundary?.path ?? scope.base))
    return { folder: from(scope.base).replace(/^(?=~|$)/, "./") };
  return {
    folder:
      home !== null && isInside(home, path) ? join("~", relative(home, path)).replaceAll(sep, "/") : path,
  };
}

/** People paste the address of the page that they are on. */
function refusePage(url: string): string {
  if (!/^https:\/\/github\.com\/[^/]+\/[^/]+\/(?:tree|blob)\//.test(url)) return url;
  const hint = "end it after the repository's name, and give the branch as the ref and the folder as a path";
  throw failure("invalid-option", { message: "the URL is that of a page inside a repository", hint });
}

function nameFor(repositoryOrFolder: string): string {
  return (
    repositoryOrFolder
      .replaceAll(/[^\w.-]+/g, "-")
      .replace(/^[._-]+/, "")
      .slice(0, 64) || "collection"
  );
}

/** The arguments are held to the rules of the file that they will stand in. */
function checked({ scope }: Target, name: string, entry: Entry): Declaration {
  try {
    return parseDeclarations(JSON.stringify({ collections: { [name]: entry } }), scope)[0] as Declaration;
  } catch (thrown) {
    const [cause] = asProfileError(thrown).diagnostics;
    throw failure("invalid-option", { message: cause?.message ?? "", hint: cause?.hint });
  }
}
