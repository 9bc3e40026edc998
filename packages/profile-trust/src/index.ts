export { Approvals, approveGrants, type Grant, revokeGrants } from "./approvals.ts";
export { describeGrant, type GrantDescription } from "./describe-grant.ts";
