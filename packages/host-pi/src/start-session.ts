import { ProfileError } from "@po-profiles/profile-runtime";
import { error, warning } from "@po-profiles/profile-runtime/adapter";
import type { Choice } from "./command-line.ts";
import { hasBegun, recordedPersona, recordPersona } from "./conversation.ts";
import type { LiveSession } from "./live-session.ts";
import type { EndReason } from "./pi-api.ts";
import type { Handover, Prepared } from "./preparation.ts";

export interface Claims {
  readonly flagged: Choice;
  readonly recorded: Choice;
  /** The persona that ran until Pi reloaded or changed the conversation. Undefined at launch. */
  readonly last: { readonly reason: EndReason; readonly profile: Choice; readonly cwd: string } | undefined;
  readonly cwd: string;
}

/** The persona to ask for. Pi keeps a flag for the whole run, so it counts only at launch, or it would undo `/profile`. */
export function choosePersona({ flagged, recorded, last, cwd }: Claims): Choice {
  if (!last) return flagged === undefined ? recorded : flagged;
  // A name may mean nothing, or somebody else, in another folder.
  const running = last.cwd === cwd ? last.profile : undefined;
  return last.reason === "reload" || recorded === undefined ? running : recorded;
}

/** Opens the session on the persona that this launch, reload or conversation calls for. */
export async function startSession(
  live: LiveSession,
  handover: Handover | undefined,
  prepared: Prepared | undefined,
): Promise<void> {
  if (!prepared) await handover?.session?.close();
  const { profile: flagged, prefill: profileId, modelProfile } = live.flags;
  if (!handover && profileId !== undefined)
    live.exampleChoice = profileId === null ? { kind: "off" } : { kind: "profile", profileId };

  const record = recordedPersona(live.branch);
  // Recording it again makes the model that Pi is on no pick of the user's. Pi puts a fork from the first message
  // on its default model, and a flag is newer than any pick.
  const isModelReset = handover
    ? handover.reason === "fork" && !hasBegun(live.branch)
    : Boolean(modelProfile);
  if (record && isModelReset) recordPersona(live.pi, record);
  const recorded = record?.name;
  const last = handover && { ...handover, cwd: handover.workplace.cwd };
  const profile = choosePersona({ flagged, recorded, last, cwd: live.context.cwd });
  const isRecorded = recorded !== undefined && profile === recorded && profile !== flagged;
  const exported = process.env["PO_PROFILE"];
  if (isRecorded && !handover && !prepared && exported && exported !== recorded) {
    const kept = recorded === null ? "having no persona" : `its persona "${recorded}"`;
    const message = `this conversation keeps ${kept}, though PO_PROFILE names another`;
    const hint = "--profile or /profile changes it";
    live.messenger.warn([warning("conversation-changed", { message, hint })]);
  }

  try {
    await live.open(profile, prepared);
  } catch (thrown) {
    if (!isRecorded || !(thrown instanceof ProfileError) || thrown.code === "approval-required") throw thrown;
    const message = `this conversation runs as the persona "${recorded}", which cannot be loaded now`;
    const hint = handover ? "/profile chooses another" : "go on with --profile NAME or --no-profile";
    throw thrown.followedBy([error("conversation-changed", { message, hint })]);
  }
  live.announce();
}
