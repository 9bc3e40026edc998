import { isManifest, type Manifest } from "../generated/prefill-profile.js";
import type { ExampleFault } from "./fault.ts";
import { schemaFault } from "./parse-json.ts";

/** An example as it was when it was read. */
export interface ProfileSnapshot {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly userText: string;
  readonly assistantText: string;
}

export const MANIFEST_FILE = "profile.json";
export const USER_FILE = "user.md";
export const ASSISTANT_FILE = "assistant.md";
export const MAX_BODY_BYTES = 65_536;

export function manifestOf({ id, name, description }: Omit<Manifest, "schemaVersion">): Manifest {
  return { schemaVersion: 1, id, name, description };
}

/** The rules for an id stand in the manifest's schema alone. */
export function idFault(id: string, file?: string): ExampleFault | null {
  return schemaFault(isManifest, manifestOf({ id, name: "-", description: "-" }), "manifest", file);
}

export function isProfileId(value: unknown): value is string {
  return typeof value === "string" && idFault(value) === null;
}
