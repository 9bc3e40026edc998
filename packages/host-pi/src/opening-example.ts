import { asProfileError, error } from "@po-profiles/profile-diagnostics";
import type { ProfileSnapshot } from "@po-profiles/profile-runtime";
import { isUndecided, keepExample, nextExample } from "./examples.ts";
import type { LiveSession } from "./live-session.ts";

const NOT_SENT = error("prefill-failed", {
  message: "the prompt was not sent",
  hint: "/prefill off goes on without an example",
});

/** Finds a new conversation's example while its prompt can still be refused, and keeps it once a turn starts. */
export class OpeningExample {
  #found: { readonly example: ProfileSnapshot | null; readonly basis: readonly unknown[] } | undefined;

  async find(live: LiveSession): Promise<void> {
    this.#found = undefined;
    if (!isUndecided(live)) return;
    const next = await nextExample(live).catch((thrown: unknown) => {
      const cause = asProfileError(thrown);
      throw cause.code === "prefill-failed" ? cause.followedBy([NOT_SENT]) : cause;
    });
    this.#found = { example: next.status === "selected" ? next.profile : null, basis: basisOf(live) };
  }

  async keep(live: LiveSession): Promise<void> {
    if (!isUndecided(live)) return;
    // Another extension may have changed the model since, or started the turn with no prompt.
    if (!basisOf(live).every((part, index) => part === this.#found?.basis[index])) await this.find(live);
    keepExample(live, this.#found?.example ?? null);
  }
}

function basisOf({ session, context, exampleChoice }: LiveSession): unknown[] {
  return [session.current, context.model, exampleChoice];
}
