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
  const { profile: flagged, prefill: profileId } = live.flags;
  if (!handover && profileId !== undefined)
    live.exampleChoice = profileId === null ? { kind: "off" } : { kind: "profile", profileId };

  const record = recordedPersona(live.branch);
  // Pi puts a fork from the first message on its default model, which must not pass for the user's pick.
  if (record && handover?.reason === "fork" && !hasBegun(live.branch)) recordPersona(live.pi, record);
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
