import { dirname, join, relative } from "node:path";
import { type Places, userFolder } from "@po-profiles/profile-config";
import {
  digestOf,
  ensureFolder,
  exists,
  Folder,
  readCurrent,
  removeFile,
  updateFile,
} from "@po-profiles/profile-confinement";
import {
  asFault,
  failure,
  Fault,
  HINTS,
  orNull,
  orThrow,
  type ProfileError,
} from "@po-profiles/profile-diagnostics";
import { parseStoredJson } from "@po-profiles/profile-formats";
import { type ApprovalsDocument, isApprovalsDocument } from "../generated/approvals.js";
import { repositoryIdentity } from "./repository-identity.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** Where one repository's approvals are kept, in the user's state folder. */
export interface Store {
  readonly folder: string;
  /** That folder, and the one that 0.1 used where it is another. Both are read, and both are cleared. */
  readonly folders: readonly string[];
  /** The git folder that its worktrees share. */
  readonly git: string;
  /** What its approvals are filed under. A root below the git root has the way there after a `#`. */
  readonly repository: string;
  /** The other names whose approvals count here: the git root's, and those of its nested scopes. */
  readonly related: readonly string[];
  /** Tells it from a repository that is put at the same path later. */
  readonly mark: NonNullable<ApprovalsDocument["mark"]>;
}

/** Throws `Fault` where there is no repository, or no safe place for its approvals. */
export function locateStore(places: Places): Store {
  const { disk, home, repository, appName } = places;
  if (!repository)
    throw new Fault("missing", { message: "there is no repository here", hint: "run it inside one" });
  if (home === null)
    throw new Fault("missing", {
      message: "approvals are personal, and home is null",
      hint: "pass trustRepository: true instead",
    });

  const { path, realPath } = repository.folder;
  const { git, gitRoot } = repositoryIdentity(disk, realPath);
  const nameOf = (folder: string): string =>
    folder === gitRoot ? git : `${git}#${relative(gitRoot, folder)}`;
  const stats = orNull(() => disk.lstatSync(exists(disk, git) ? git : join(realPath, `.${appName}`)));
  const state = userFolder(places, "state");
  // 0.1 used Linux's folder on every system.
  const earlierState = orNull(() => userFolder(places, "state", "linux")) ?? state;
  return {
    folder: join(state, "approvals"),
    folders: [...new Set([state, earlierState])].map((folder) => join(folder, "approvals")),
    git,
    repository: nameOf(realPath),
    related: [git, ...repository.scopes.map(({ base }) => nameOf(join(realPath, relative(path, base))))],
    mark: { inode: stats?.ino ?? 0, birthMs: stats?.birthtimeMs ?? 0 },
  };
}

export function readApprovals(places: Places, store: Store): Set<string> {
  const digests = relatedFiles(store).flatMap((file) =>
    orThrow(
      () => approvedIn(places, store, file, readCurrent(places.disk, file, MAX_BYTES)),
      (fault) => storeFailure(fault, file),
    ),
  );
  return new Set(digests);
}

/** Earlier approvals stay, so that switching branches does not ask again. */
export async function addApprovals(places: Places, store: Store, digests: readonly string[]): Promise<void> {
  const { repository, mark } = store;
  const file = fileOf(store.folder, repository);
  try {
    ensureFolder(places.disk, dirname(file), 0o700);
    await updateFile(places.disk, file, { limit: MAX_BYTES }, (bytes) => {
      const approved = [...new Set([...approvedIn(places, store, file, bytes), ...digests])];
      return `${JSON.stringify({ version: 1, repository, mark, approved } satisfies ApprovalsDocument, null, 2)}\n`;
    });
  } catch (thrown) {
    throw storeFailure(asFault(thrown), file);
  }
}

/** Removes the approvals of the whole git repository, damaged ones and those of every nested folder included. */
export function removeApprovals({ disk }: Places, store: Store): void {
  const isNested = (file: string): boolean | null =>
    orNull(() => {
      const bytes = readCurrent(disk, file, MAX_BYTES);
      return bytes && parseStoredJson(isApprovalsDocument, bytes).repository.startsWith(`${store.git}#`);
    });
  try {
    const others = store.folders
      .filter((folder) => exists(disk, folder))
      .flatMap((folder) =>
        Folder.open(disk, folder)
          .list()
          .map(({ name }) => join(folder, name)),
      );
    for (const file of [...relatedFiles(store), ...others.filter(isNested)]) removeFile(disk, file);
  } catch (thrown) {
    throw storeFailure(asFault(thrown), store.folder);
  }
}

/** A file without a mark is from 0.1. It counts if the repository was there before it was written. */
function approvedIn(
  { disk }: Places,
  { mark }: Store,
  file: string,
  bytes: Uint8Array | null,
): readonly string[] {
  if (bytes === null) return [];
  const { mark: stored, approved } = parseStoredJson(isApprovalsDocument, bytes);
  const isSameRepository = stored
    ? stored.inode === mark.inode && stored.birthMs === mark.birthMs
    : mark.birthMs <= disk.lstatSync(file).mtimeMs;
  return isSameRepository ? approved : [];
}

function relatedFiles({ folders, related }: Store): string[] {
  return folders.flatMap((folder) => [...new Set(related)].map((name) => fileOf(folder, name)));
}

function fileOf(folder: string, name: string): string {
  return join(folder, `${digestOf(name)}.json`);
}

function storeFailure(fault: Fault, file: string): ProfileError {
  return failure(
    "approval-store",
    fault.about("the approvals file", { file }).with({ hint: fault.hint ?? HINTS.revoke }),
  );
}
