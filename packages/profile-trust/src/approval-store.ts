import { dirname, isAbsolute, join } from "node:path";
import { variable, type Workspace } from "@po-profiles/profile-config";
import {
  canonicalPath,
  digestOf,
  ensureFolder,
  isInside,
  readCurrent,
  updateFile,
} from "@po-profiles/profile-confinement";
import { decodeUtf8 } from "@po-profiles/profile-formats";
import { asFault, attempt, failure, Fault, type Problem } from "@po-profiles/profile-diagnostics";
import { type ApprovalsDocument, isApprovalsDocument } from "../generated/approvals.js";
import { repositoryIdentity } from "./repository-identity.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** One repository's file in the user's state folder. */
export interface Store {
  readonly file: string;
  readonly repository: string;
}

/** The store of the workspace's repository, or why there is none. */
export function locateStore({ disk, env, home, appName, repository }: Workspace): Store | Problem {
  if (!repository) return { message: "there is no repository here", hint: "run it inside one" };
  if (home === null)
    return {
      message: "approvals are personal, and home is null",
      hint: "pass trustRepository: true instead",
    };

  const configured = variable(env, "XDG_STATE_HOME") ?? "";
  const state = canonicalPath(disk, isAbsolute(configured) ? configured : join(home, ".local", "state"));
  const root = repository.folder.realPath;
  if (isInside(root, state)) {
    const message = "the state folder is inside the repository, which could then approve itself";
    return { file: state, message, hint: "point XDG_STATE_HOME outside the repository" };
  }
  const identity = repositoryIdentity(disk, root);
  return { file: join(state, appName, "approvals", `${digestOf(identity)}.json`), repository: identity };
}

export function readApprovals({ disk }: Workspace, { file }: Store): Set<string> {
  const bytes = attempt(() => readCurrent(disk, file, MAX_BYTES));
  if (bytes instanceof Fault) throw storeFailure(bytes, file);
  return new Set(parseApprovals(bytes, file));
}

/** `change` is given the stored digests only if it asks, so that revoking can replace a damaged file. */
export async function writeApprovals(
  { disk }: Workspace,
  { file, repository }: Store,
  change: (stored: () => readonly string[]) => readonly string[],
): Promise<void> {
  try {
    ensureFolder(disk, dirname(file), 0o700);
    await updateFile(disk, file, { limit: MAX_BYTES }, (bytes) => {
      const approved = [...new Set(change(() => parseApprovals(bytes, file)))];
      return `${JSON.stringify({ version: 1, repository, approved } satisfies ApprovalsDocument, null, 2)}\n`;
    });
  } catch (thrown) {
    throw storeFailure(asFault(thrown), file);
  }
}

function parseApprovals(bytes: Uint8Array | null, file: string): readonly string[] {
  if (bytes === null) return [];
  try {
    const document: unknown = JSON.parse(decodeUtf8(bytes) ?? "");
    if (isApprovalsDocument(document)) return document.approved;
  } catch {
    // Refused below, like any other content that we did not write.
  }
  const hint = 'run "po-profiles trust --revoke" to start afresh';
  throw failure("approval-store", {
    file,
    message: "the approvals are damaged, or from a later release",
    hint,
  });
}

function storeFailure(refusal: Fault, file: string): Error {
  return failure("approval-store", refusal.about("the approvals file", { file }));
}
