export { Approvals, approveGrants, revokeGrants } from "./approvals.ts";
export { describeGrant, type GrantDescription } from "./describe-grant.ts";
export type { Grant } from "./grant.ts";
