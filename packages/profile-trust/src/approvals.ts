import type { Workspace } from "@po-profiles/profile-config";
import { exists } from "@po-profiles/profile-confinement";
import { deepFreeze, failure } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import { locateStore, readApprovals, writeApprovals } from "./approval-store.ts";
import { type Grant, grantDigest } from "./grant.ts";

/** Answers the stages of one call. The store is read at the first question, which most calls never ask. */
export class Approvals {
  readonly #workspace: Workspace;
  readonly #trustAll: boolean;
  readonly #refused = new Map<string, Grant>();
  #approved: ReadonlySet<string> | undefined;

  constructor(workspace: Workspace, trustAll: boolean) {
    this.#workspace = workspace;
    this.#trustAll = trustAll;
  }

  readonly isApproved = (grant: Grant): boolean => {
    if (this.#trustAll) return true;
    const digest = grantDigest(grant);
    if (this.load().has(digest)) return true;
    this.#refused.set(digest, grant);
    return false;
  };

  /** The grants that were asked about and are not approved. */
  get pending(): readonly Grant[] {
    return deepFreeze([...this.#refused.values()]);
  }

  /** Reads the store, if it has not been read. A damaged one is thrown once, and approves nothing after that. */
  load(): ReadonlySet<string> {
    if (this.#approved) return this.#approved;
    this.#approved = new Set();
    const store = this.#trustAll ? null : locateStore(this.#workspace);
    if (store && "repository" in store) this.#approved = readApprovals(this.#workspace, store);
    return this.#approved;
  }
}

/** Stores the content of these very grants: one that has changed since it was shown stays unapproved. */
export async function approveGrants(workspace: Workspace, grants: readonly Grant[]): Promise<void> {
  const given: unknown = grants;
  if (!Array.isArray(given) || !given.every(isMapping)) {
    throw failure("invalid-option", {
      message: "approve takes a list of grants",
      hint: "pass it what pendingGrants() gives",
    });
  }
  if (grants.length === 0) return;
  const store = locateStore(workspace);
  if (!("repository" in store)) throw failure("approval-store", store);
  // Earlier approvals stay, so that switching branches does not ask again.
  await writeApprovals(workspace, store, (stored) => [...stored(), ...grants.map(grantDigest)]);
}

export async function revokeGrants(workspace: Workspace): Promise<void> {
  const store = locateStore(workspace);
  if ("repository" in store && exists(workspace.disk, store.file))
    await writeApprovals(workspace, store, () => []);
}
