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
