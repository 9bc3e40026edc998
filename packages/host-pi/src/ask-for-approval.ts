import { error, escapeLine, ProfileError } from "@po-profiles/profile-diagnostics";
import { describeGrant, type Grant, type ProfileRuntime } from "@po-profiles/profile-runtime";
import { TRUST_FLAG } from "./flags.ts";
import type { PiContext } from "./pi-api.ts";

/** Shows the grants, and tells whether the user approves. */
export type Ask = (grants: readonly Grant[]) => Promise<boolean>;

const QUESTION = "Approve what this repository's profiles ask for?";

/** Runs `attempt`, asking for what it lacks. Undefined means that the user declined. */
export async function withApproval<Result>(
  runtime: ProfileRuntime,
  ask: Ask | null,
  attempt: () => Promise<Result>,
): Promise<Result | undefined> {
  // An approved folder can hold a link to another, which can be asked about only then.
  for (;;) {
    try {
      return await attempt();
    } catch (thrown) {
      if (!(thrown instanceof ProfileError) || thrown.code !== "approval-required") throw thrown;
      if (!ask) throw thrown.followedBy([NO_DIALOG]);
      const grants = await runtime.pendingGrants();
      if (grants.length === 0) throw thrown;
      if (!(await ask(grants))) return undefined;
      await runtime.approve(grants);
    }
  }
}

const NO_DIALOG = error("approval-required", {
  message: "Pi has no dialog to ask in, in this mode",
  hint: `--${TRUST_FLAG} trusts the repository for one run`,
});

export async function showApprovalDialog(
  { ui, mode }: PiContext,
  grants: readonly Grant[],
  signal: AbortSignal,
): Promise<boolean> {
  const text = grants.map(render).join("\n\n");
  if (mode !== "tui") return ui.confirm(QUESTION, text, { signal });
  // Pi's own confirmation starts on "Yes", which the Enter of a prompt that was typed ahead would press.
  const answer = await ui.input(`${QUESTION}\n\n${text}\n\nType yes to approve all of this.`, "", { signal });
  return /^y(?:es)?$/i.test(answer?.trim() ?? "");
}

function render(grant: Grant): string {
  const { title, details } = describeGrant(grant);
  return [title, ...details, `in ${escapeLine(grant.file)}`].join("\n  ");
}
