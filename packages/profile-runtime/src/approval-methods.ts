import { approveGrants, type Grant, revokeGrants } from "@po-profiles/profile-trust";
import { withCall } from "./call.ts";
import type { RuntimeOptions } from "./options.ts";
import { collectPendingGrants } from "./run-stages.ts";

export interface ApprovalMethods {
  /** What the repository asks for that the user has not approved. */
  pendingGrants(): Promise<readonly Grant[]>;
  /** Stores the user's approval of these grants, as they are given. */
  approve(grants: readonly Grant[]): Promise<void>;
  /** Forgets every approval of this repository. */
  revoke(): Promise<void>;
}

export function approvalMethods(options: RuntimeOptions): ApprovalMethods {
  return {
    pendingGrants: () => withCall(options, {}, collectPendingGrants),
    approve: (grants) => withCall(options, {}, ({ workspace }) => approveGrants(workspace, grants)),
    revoke: () => withCall(options, {}, ({ workspace }) => revokeGrants(workspace)),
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
    await runtime.approve(grants);
    approved.push(...grants);
  }
  return approved;
}
