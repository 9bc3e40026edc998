import { failure } from "@po-profiles/profile-diagnostics";
import { approveGrants, describeGrant, type Grant, revokeGrants } from "@po-profiles/profile-trust";
import type { Caller } from "./call.ts";
import { collectPendingGrants } from "./run-stages.ts";

export interface ApprovalMethods {
  /** What the repository asks for that the user has not approved. */
  pendingGrants(): Promise<readonly Grant[]>;
  /** Stores the user's approval of these grants, as they are given. */
  approve(grants: readonly Grant[]): Promise<void>;
  /** Forgets every approval of this repository. */
  revoke(): Promise<void>;
}

export function approvalMethods(run: Caller): ApprovalMethods {
  return {
    pendingGrants: () => run({}, collectPendingGrants),
    approve: (grants) => run({}, ({ workspace }) => approveGrants(workspace, grants)),
    revoke: () => run({}, ({ workspace }) => revokeGrants(workspace)),
  };
}

/**
 * Puts what awaits approval to the user until nothing does: an approved folder can hold a link to another, which
 * can be seen only then. Gives the grants that were approved, or null if the user declined.
 */
export async function reviewGrants(
  runtime: ApprovalMethods,
  ask: (grants: readonly Grant[]) => Promise<boolean>,
): Promise<Grant[] | null> {
  const approved: Grant[] = [];
  for (
    let grants = await runtime.pendingGrants();
    grants.length > 0;
    grants = await runtime.pendingGrants()
  ) {
    if (!(await ask(grants))) return null;
    const unseen = grants.filter((grant) => !describeGrant(grant).isWhole);
    await runtime.approve(grants.filter((grant) => !unseen.includes(grant)));
    if (unseen[0]) {
      const message = "what this file asks for is too long to review, so it is not approved";
      throw failure("approval-required", {
        file: unseen[0].file,
        message,
        hint: "shorten it, or put its values in a personal entry",
      });
    }
    approved.push(...grants);
  }
  return approved;
}
