import { describeGrant, type Grant, ProfileError, type ProfileRuntime } from "@po-profiles/profile-runtime";
import { error, escapeLine, reviewGrants } from "@po-profiles/profile-runtime/adapter";
import { TRUST_FLAG } from "./command-line.ts";
import type { PiContext } from "./pi-api.ts";

export interface Asker {
  readonly runtime: ProfileRuntime;
  readonly context: PiContext;
  /** Closes the dialog. */
  readonly signal: AbortSignal;
  readonly onAsking: (() => void) | undefined;
}

const QUESTION = "Approve what this repository's profiles ask for?";

/** Runs `attempt`, asking for what it lacks. Undefined means that the user declined. */
export async function withApproval<Result>(
  asker: Asker,
  attempt: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await attempt();
  } catch (thrown) {
    if (!(thrown instanceof ProfileError) || thrown.code !== "approval-required") throw thrown;
    if (!asker.context.hasUI) throw thrown.followedBy([NO_DIALOG]);
    return (await reviewGrants(asker.runtime, (grants) => ask(asker, grants))) ? attempt() : undefined;
  }
}

const NO_DIALOG = error("approval-required", {
  message: "Pi has no dialog to ask in, in this mode",
  hint: `--${TRUST_FLAG} trusts the repository for one run`,
});

async function ask({ context, signal, onAsking }: Asker, grants: readonly Grant[]): Promise<boolean> {
  const { ui, mode } = context;
  onAsking?.();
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
