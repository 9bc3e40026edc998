import type { PrefillResolution, ProfileChoice, ProfileSnapshot } from "@po-profiles/profile-runtime";
import { asProfileError, digestOf, error, warning } from "@po-profiles/profile-runtime/adapter";
import { hasBegun, recordedExample, recordExample } from "./conversation.ts";
import type { LiveSession } from "./live-session.ts";
import type { PiMessage, PiModel } from "./pi-api.ts";

/** Where a conversation that has begun stands with its example. */
export type KeptExample =
  | { readonly status: "none" }
  | { readonly status: "sent"; readonly profile: ProfileSnapshot }
  | { readonly status: "off" | "changed"; readonly id: string };

const NOT_SENT = error("prefill-failed", {
  message: "the prompt was not sent",
  hint: "/prefill off goes on without an example",
});

/** The example that a new conversation would get now. Throws `prefill-failed`. */
export async function nextExample(
  live: LiveSession,
  choice: ProfileChoice = live.exampleChoice,
): Promise<PrefillResolution> {
  live.messenger.warn(live.workplace.library.diagnostics);
  const { model } = live.context;
  const { persona } = live.session.current;
  const { prefill } = await live.runtime.resolve({
    // A persona that names no example has no say, and need not be read again.
    profile: persona?.prefill ? persona.selector : null,
    modelProfile: null,
    hostModel: model ? { provider: model.provider, id: model.id } : null,
    prefill: choice,
  });
  return prefill;
}

/** Whether the example is yet to be decided. A fork from the first message keeps its own, unless the user chose. */
export function isUndecided({ branch, exampleChoice }: LiveSession): boolean {
  return !hasBegun(branch) && (!recordedExample(branch) || exampleChoice.kind !== "unset");
}

/** Reads the conversation's example afresh. The revision identifies it, in whichever library it is. */
export async function keptExample(live: LiveSession): Promise<KeptExample> {
  const { id, revision } = recordedExample(live.branch) ?? {};
  if (!id) return { status: "none" };
  // The session asks for no example, so its answer tells only whether the environment forbids one.
  const { prefill } = live.session.current;
  if (prefill.status === "off" && prefill.source === "environment") return { status: "off", id };
  const isIt = (example: ProfileSnapshot): boolean => example.id === id && revisionOf(example) === revision;

  // It is nearly always the persona's or a personal one, and then no other needs to be read.
  const choice: ProfileChoice =
    live.persona?.prefill === id ? { kind: "unset" } : { kind: "profile", profileId: id };
  const likely = await nextExample(live, choice).catch(() => undefined);
  if (likely?.status === "selected" && isIt(likely.profile))
    return { status: "sent", profile: likely.profile };
  const { libraries } = await live.runtime.listExamples();
  const profile = libraries.flatMap(({ profiles }) => profiles).find(isIt);
  return profile ? { status: "sent", profile } : { status: "changed", id };
}

/** The conversation's example, or null after telling the user why it is no longer sent. */
export async function exampleToSend(
  live: LiveSession,
  { again = false } = {},
): Promise<ProfileSnapshot | null> {
  const stopped = (reason: string, hint?: string): null => {
    const message = `this conversation's example is no longer sent: ${reason}`;
    live.messenger.warn([warning("conversation-changed", { message, hint })], { again });
    return null;
  };
  const kept = await keptExample(live).catch(asProfileError);
  if (kept instanceof Error) return stopped(kept.message);
  if (kept.status === "changed")
    return stopped(`the files of "${kept.id}" have changed`, "undo the change, or start anew with /new");
  return kept.status === "sent" ? kept.profile : null;
}

/** The example of one run, which is a prompt with its retries and tool calls. It is read once for them all. */
export class RunExample {
  #found: { readonly example: ProfileSnapshot | null; readonly basis: readonly unknown[] } | undefined;
  #sent: ProfileSnapshot | null | undefined;

  /** Finds a new conversation's example while its prompt can still be refused. */
  async find(live: LiveSession): Promise<void> {
    this.#found = undefined;
    if (!isUndecided(live)) return;
    const next = await nextExample(live).catch((thrown: unknown) => {
      const cause = asProfileError(thrown);
      throw cause.code === "prefill-failed" ? cause.followedBy([NOT_SENT]) : cause;
    });
    this.#found = { example: next.status === "selected" ? next.profile : null, basis: basisOf(live) };
  }

  startRun(): void {
    this.#sent = undefined;
  }

  /** Ties the example, or none, to a new conversation as its first turn starts. */
  async keep(live: LiveSession): Promise<void> {
    if (!isUndecided(live)) return;
    // Another extension may have changed the model since, or started the turn with no prompt.
    if (!basisOf(live).every((part, index) => part === this.#found?.basis[index])) await this.find(live);
    const example = (this.#sent = this.#found?.example ?? null);
    if (example) recordExample(live.pi, { id: example.id, revision: revisionOf(example) });
    else if (recordedExample(live.branch)?.id) recordExample(live.pi, { id: null });
  }

  /** The messages to put in front of one request. Pi never stores them. */
  async messages(live: LiveSession): Promise<PiMessage[]> {
    if (this.#sent === undefined) this.#sent = await exampleToSend(live);
    return this.#sent && live.context.model ? asMessages(this.#sent, live.context.model) : [];
  }
}

function basisOf({ session, context, exampleChoice }: LiveSession): unknown[] {
  return [session.current, context.model, exampleChoice];
}

function revisionOf({ userText, assistantText }: ProfileSnapshot): string {
  return digestOf(JSON.stringify([userText, assistantText]));
}

function asMessages({ userText, assistantText }: ProfileSnapshot, model: PiModel): PiMessage[] {
  const nothing = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  return [
    { role: "user", content: [{ type: "text", text: userText }], timestamp: 0 },
    {
      role: "assistant",
      content: [{ type: "text", text: assistantText }],
      timestamp: 0,
      api: model.api,
      provider: model.provider,
      model: model.id,
      stopReason: "stop",
      usage: { ...nothing, totalTokens: 0, cost: { ...nothing, total: 0 } },
    },
  ];
}
