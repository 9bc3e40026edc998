import type { ProfileChoice, Session } from "@po-profiles/profile-runtime";
import type { EndReason } from "./pi-api.ts";

/** What one load of the extension leaves for the next, when Pi reloads or moves to another conversation. */
export interface Handover {
  readonly reason: EndReason;
  /** Still open, so that the extensions that load meanwhile see its environment. */
  readonly session: Session | undefined;
  readonly profile: string | null | undefined;
  readonly exampleChoice: ProfileChoice;
  readonly cwd: string;
  readonly launchFolder: string;
}

// Pi may evaluate this module afresh, so a variable of its own would not last.
const SLOT = Symbol.for("po-profiles/pi/handover");
const shared = globalThis as { [SLOT]?: Handover };

export function leaveHandover(handover: Handover): void {
  shared[SLOT] = handover;
}

export function takeHandover(): Handover | undefined {
  const handover = shared[SLOT];
  delete shared[SLOT];
  return handover;
}
