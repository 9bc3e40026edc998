import { asProfileError } from "@po-profiles/profile-diagnostics";
import type { PrefillResolution } from "@po-profiles/profile-runtime";
import { isUndecided, type KeptExample, keptExample, nextExample } from "../examples.ts";
import type { LiveSession } from "../live-session.ts";

const SOURCES = {
  choice: "your choice",
  persona: "the persona's",
  binding: "bound to this model",
  default: "the library's default",
} as const;

/** Which example this conversation has, and which the next would get. A broken library is part of the answer. */
export async function prefillStatus(live: LiveSession): Promise<string> {
  const next = await nextExample(live).then(describeNext, describeFailure);
  if (isUndecided(live)) return `Example for this and new conversations: ${next}`;
  const kept = await keptExample(live).then(describeKept, describeFailure);
  return `Example of this conversation: ${kept}\nExample for new conversations (/new): ${next}`;
}

function describeNext(example: PrefillResolution): string {
  if (example.status === "selected") return `${example.profile.id} (${SOURCES[example.source]})`;
  if (example.status === "none") return "none";
  return example.source === "environment" ? "off (PI_PREFILL_OFF)" : "off (your choice)";
}

function describeKept(example: KeptExample): string {
  if (example.status === "sent") return example.profile.id;
  if (example.status === "none") return "none";
  return `${example.id}, not sent (${example.status === "off" ? "PI_PREFILL_OFF" : "its files have changed"})`;
}

function describeFailure(thrown: unknown): string {
  return `unavailable: ${asProfileError(thrown).message}`;
}
