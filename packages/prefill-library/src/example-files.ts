import { isManifest } from "../generated/prefill-profile.js";
import {
  ASSISTANT_FILE,
  isProfileId,
  MANIFEST_FILE,
  manifestOf,
  MAX_BODY_BYTES,
  type ProfileSnapshot,
  USER_FILE,
} from "./manifest.ts";
import { formatJson, MAX_JSON_BYTES } from "./parse-json.ts";
import { isBlank } from "./read-example.ts";

export type ProfilePart = "metadata" | "user" | "assistant";
export type ProfileRefusal = "invalid-id" | "invalid-label" | "empty-body" | "invalid-text" | "too-large";

export interface ExampleFile {
  readonly name: string;
  readonly limit: number;
  readonly text: string;
}

/** The files that the reader would give this snapshot from. */
export function exampleFiles(profile: ProfileSnapshot): Readonly<Record<ProfilePart, ExampleFile>> {
  // The reader drops one byte order mark, so a body that starts with one needs another.
  const body = (name: string, text: string): ExampleFile => ({
    name,
    limit: MAX_BODY_BYTES,
    text: text.replace(/^\ufeff/, "$&$&"),
  });
  return {
    metadata: { name: MANIFEST_FILE, limit: MAX_JSON_BYTES, text: formatJson(manifestOf(profile)) },
    user: body(USER_FILE, profile.userText),
    assistant: body(ASSISTANT_FILE, profile.assistantText),
  };
}

/** Why the reader would not give this snapshot back, or null if it would. */
export function refuseProfile(profile: ProfileSnapshot): ProfileRefusal | null {
  if (!isProfileId(profile.id)) return "invalid-id";
  if (!isManifest(manifestOf(profile))) return "invalid-label";
  const bodies = [profile.userText, profile.assistantText];
  if (bodies.some((text) => typeof text !== "string" || isBlank(text))) return "empty-body";
  // Half of a surrogate pair has no UTF-8 form.
  if (bodies.some((text) => /\p{Surrogate}/u.test(text))) return "invalid-text";
  return Object.values(exampleFiles(profile)).some(({ text, limit }) => Buffer.byteLength(text) > limit)
    ? "too-large"
    : null;
}
