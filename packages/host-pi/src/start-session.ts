import { error, ProfileError, warning } from "@po-profiles/profile-diagnostics";
import { choosePersona } from "./choose-persona.ts";
import { hasBegun, recordedPersona, recordPersona } from "./conversation.ts";
import { exportedPersona, flaggedName } from "./flags.ts";
import type { Handover } from "./handover.ts";
import type { LiveSession } from "./live-session.ts";

/** Opens the session on the persona that this launch, reload or conversation calls for. */
export async function startSession(live: LiveSession, handover: Handover | undefined): Promise<void> {
  const profileId = handover ? undefined : flaggedName(live.pi, "prefill");
  if (profileId !== undefined)
    live.exampleChoice = profileId === null ? { kind: "off" } : { kind: "profile", profileId };

  const flagged = flaggedName(live.pi, "profile");
  const record = recordedPersona(live.branch);
  // Pi puts a fork from the first message on its default model, which must not pass for the user's pick.
  if (record && handover?.reason === "fork" && !hasBegun(live.branch)) recordPersona(live.pi, record);
  const recorded = record?.name;
  const exported = exportedPersona();
  const profile = choosePersona({ flagged, recorded, handover, cwd: live.context.cwd });
  const isRecorded = recorded !== undefined && profile === recorded && profile !== flagged;
  if (isRecorded && !handover && exported && exported !== recorded) {
    const kept = recorded === null ? "having no persona" : `its persona "${recorded}"`;
    const message = `this conversation keeps ${kept}, though PO_PROFILE names another`;
    live.messenger.warn([
      warning("conversation-changed", { message, hint: "--profile or /profile changes it" }),
    ]);
  }

  try {
    await live.open(profile);
  } catch (thrown) {
    if (!isRecorded || !(thrown instanceof ProfileError) || thrown.code === "approval-required") throw thrown;
    const message = `this conversation runs as the persona "${recorded}", which cannot be loaded now`;
    const hint = handover ? "/profile chooses another" : "go on with --profile NAME or --no-profile";
    throw thrown.followedBy([error("conversation-changed", { message, hint })]);
  }
}
