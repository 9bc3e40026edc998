import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { isManifest, type Manifest } from "../generated/prefill-profile.js";
import { checked, formatJson, MAX_JSON_BYTES } from "./check-json.ts";
import { type Classification, classificationOf, exampleFault } from "./diagnostic.ts";

/** An example as it was when it was read. */
export interface ProfileSnapshot {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly userText: string;
  readonly assistantText: string;
}

export type ProfilePart = "metadata" | "user" | "assistant";
export type ProfileRefusal = "invalid-id" | "invalid-label" | "empty-body" | "invalid-text" | "too-large";

interface ExampleFile {
  readonly name: string;
  readonly text: string;
}

export const MANIFEST_FILE = "profile.json";
export const USER_FILE = "user.md";
export const ASSISTANT_FILE = "assistant.md";
export const MAX_BODY_BYTES = 65_536;

const REFUSALS: Partial<Record<Classification, ProfileRefusal>> = {
  "text/empty-body": "empty-body",
  "text/invalid-utf8": "invalid-text",
  "size/too-large": "too-large",
};

function manifestOf({ id, name, description }: Omit<Manifest, "schemaVersion">): Manifest {
  return { schemaVersion: 1, id, name, description };
}

/** Throws `Fault`. The rules for an id stand in the manifest's schema alone. */
export function assertId(id: string, file: string): void {
  const value = manifestOf({ id, name: "-", description: "-" });
  checked(isManifest, { value, locate: () => ({ file }) }, "manifest");
}

export function isProfileId(value: unknown): value is string {
  return typeof value === "string" && isManifest(manifestOf({ id: value, name: "-", description: "-" }));
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** The files that the reader would give this example from. */
export function exampleFiles(profile: ProfileSnapshot): Readonly<Record<ProfilePart, ExampleFile>> {
  return {
    metadata: { name: MANIFEST_FILE, text: formatJson(manifestOf(profile)) },
    user: { name: USER_FILE, text: asStored(profile.userText) },
    assistant: { name: ASSISTANT_FILE, text: asStored(profile.assistantText) },
  };
}

/** The reader drops one byte order mark, so a body that starts with one needs another. */
function asStored(body: string): string {
  return body.replace(/^\ufeff/, "$&$&");
}

/** Holds an example that is in no file to the rules of the files. Throws a `Fault` that names the key. */
export function assertExample(profile: ProfileSnapshot, file?: string): void {
  const manifest = checked(isManifest, { value: manifestOf(profile), locate: () => ({ file }) }, "manifest");
  for (const key of ["userText", "assistantText"] as const) {
    const text = profile[key];
    if (typeof text !== "string" || isBlank(text))
      throw exampleFault("text/empty-body", { file, message: `${key} is blank` });
    if (Buffer.byteLength(asStored(text)) > MAX_BODY_BYTES)
      throw exampleFault(
        "size/too-large",
        { file, message: `${key} is past its limit of 64 KiB` },
        "too-large",
      );
    // Half of a surrogate pair has no UTF-8 form.
    if (/\p{Surrogate}/u.test(text)) {
      const problem = { message: `${key} is not valid Unicode`, hint: "remove the broken character" };
      throw exampleFault("text/invalid-utf8", { file, ...problem });
    }
  }
  if (Buffer.byteLength(formatJson(manifest)) > MAX_JSON_BYTES) {
    const message = "name and description are past their limit of 8 KiB";
    throw exampleFault("size/too-large", { file, message }, "too-large");
  }
}

/** Why the reader would not give this example back, or null if it would. */
export function refuseProfile(profile: ProfileSnapshot): ProfileRefusal | null {
  if (!isProfileId(profile.id)) return "invalid-id";
  const fault = attempt(() => assertExample(profile));
  return fault instanceof Fault ? (REFUSALS[classificationOf(fault)] ?? "invalid-label") : null;
}
