import { sharedWithPi } from "@po-profiles/agent-launcher";
import { digestOf } from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import {
  createProfileRuntime,
  type PrefillResolution,
  type ProfileChoice,
  type ProfileRuntime,
  type ProfileSnapshot,
} from "@po-profiles/profile-runtime";
import { hasBegun, recordedExample, recordExample } from "./conversation.ts";
import type { LiveSession } from "./live-session.ts";
import type { PiMessage, PiModel } from "./pi-api.ts";

export interface Library {
  readonly runtime: ProfileRuntime;
  readonly prefillRoot: string | null;
  readonly diagnostics: readonly Diagnostic[];
}

/** Where a conversation that has begun stands with its example. */
export type KeptExample =
  | { readonly status: "none" }
  | { readonly status: "sent"; readonly profile: ProfileSnapshot }
  | { readonly status: "off" | "changed"; readonly id: string };

export function openLibrary({ options }: LiveSession): Library {
  const shared = sharedWithPi({ cwd: options.cwd });
  return { ...shared, runtime: createProfileRuntime(options, { prefillRoot: shared.prefillRoot }) };
}

/** The example that a new conversation would get now. Throws `prefill-failed`. */
export async function nextExample(
  live: LiveSession,
  choice: ProfileChoice = live.exampleChoice,
): Promise<PrefillResolution> {
  const { runtime, diagnostics } = openLibrary(live);
  live.messenger.warn(diagnostics);
  const { model } = live.context;
  const { prefill } = await runtime.resolve({
    profile: live.session.current.persona?.name ?? null,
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

/** Ties an example, or none, to the conversation. */
export function keepExample(live: LiveSession, profile: ProfileSnapshot | null): void {
  if (profile) recordExample(live.pi, { id: profile.id, revision: revisionOf(profile) });
  else if (recordedExample(live.branch)?.id) recordExample(live.pi, { id: null });
}

/** Reads the conversation's example afresh. The revision identifies it, in whichever library it is. */
export async function keptExample(live: LiveSession): Promise<KeptExample> {
  const { id, revision } = recordedExample(live.branch) ?? {};
  if (!id) return { status: "none" };
  // The session asks for no example, so its answer tells only whether the environment forbids one.
  const { prefill } = live.session.current;
  if (prefill.status === "off" && prefill.source === "environment") return { status: "off", id };
  const { libraries } = await openLibrary(live).runtime.listExamples();
  const profile = libraries
    .flatMap(({ profiles }) => profiles)
    .find((candidate) => candidate.id === id && revisionOf(candidate) === revision);
  return profile ? { status: "sent", profile } : { status: "changed", id };
}

/** The messages to put in front of one request. Pi never stores them. */
export async function exampleMessages(live: LiveSession): Promise<PiMessage[]> {
  const stopped = (reason: string, hint: string | undefined): PiMessage[] => {
    const message = `this conversation's example is no longer sent: ${reason}`;
    live.messenger.warn([warning("conversation-changed", { message, hint })]);
    return [];
  };
  const kept = await keptExample(live).catch(asProfileError);
  if (kept instanceof Error) return stopped(kept.message, undefined);
  if (kept.status === "changed")
    return stopped(`the files of "${kept.id}" have changed`, "undo the change, or start anew with /new");
  return kept.status === "sent" && live.context.model ? asMessages(kept.profile, live.context.model) : [];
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
