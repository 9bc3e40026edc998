import type { Handover } from "./handover.ts";

type Name = string | null | undefined;

export interface Claims {
  readonly flagged: Name;
  readonly recorded: Name;
  readonly handover: Pick<Handover, "reason" | "profile" | "cwd"> | undefined;
  readonly cwd: string;
}

/**
 * The persona to ask for: null for none, undefined for the usual selection. Pi keeps a flag's value for
 * the whole run, so it counts only at launch, where it cannot undo `/profile`.
 */
export function choosePersona({ flagged, recorded, handover, cwd }: Claims): Name {
  if (!handover) return flagged === undefined ? recorded : flagged;
  // A name may mean nothing, or somebody else, in another folder.
  const running = handover.cwd === cwd ? handover.profile : undefined;
  return handover.reason === "reload" || recorded === undefined ? running : recorded;
}
