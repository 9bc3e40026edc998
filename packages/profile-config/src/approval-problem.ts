import type { Place, Problem } from "@po-profiles/profile-diagnostics";

/** Says that something a repository asks for is waiting on the user. */
export function approvalProblem(request: string, place: Place): Problem {
  return {
    ...place,
    message: `${request}, which needs your approval`,
    hint: 'run "po-profiles trust" in the repository to review it',
  };
}
