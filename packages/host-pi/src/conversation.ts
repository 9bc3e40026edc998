// What a conversation remembers, as entries of Pi's session file: names and digests, never any text.
import { isMapping } from "@po-profiles/profile-runtime/adapter";
import type { PiApi, PiEntry, ThinkingLevel } from "./pi-api.ts";

export interface ModelChoice {
  readonly provider: string;
  readonly id: string;
  readonly thinkingLevel: ThinkingLevel;
}

export interface PersonaRecord {
  /** The persona's selector. Null is no persona. */
  readonly name: string | null;
  readonly digest?: string;
  /** What `--model-profile` chose, or null for `--no-model-profile`. */
  readonly modelProfile?: string | null;
  /** What Pi ran on before a model profile took over, to go back to. */
  readonly replaced?: ModelChoice;
}

export interface ExampleRecord {
  /** Null is an example that was switched off. */
  readonly id: string | null;
  readonly revision?: string;
}

const PERSONA_ENTRY = "po-profiles/persona";
const EXAMPLE_ENTRY = "po-profiles/prefill";
const TOOLS_ENTRY = "po-profiles/tools";

export function recordPersona(pi: PiApi, record: PersonaRecord): void {
  pi.appendEntry(PERSONA_ENTRY, record);
}

export function recordExample(pi: PiApi, record: ExampleRecord): void {
  pi.appendEntry(EXAMPLE_ENTRY, record);
}

export function recordLentTools(pi: PiApi, lent: readonly string[]): void {
  pi.appendEntry(TOOLS_ENTRY, { lent });
}

/** The tools that are active only because we switched them on. */
export function recordedLentTools(branch: readonly PiEntry[]): readonly unknown[] {
  const data = branch.findLast(({ customType }) => customType === TOOLS_ENTRY)?.data;
  return isMapping(data) && Array.isArray(data["lent"]) ? data["lent"] : [];
}

export function recordedPersona(branch: readonly PiEntry[]): PersonaRecord | undefined {
  return branch.findLast(isRecord(PERSONA_ENTRY, "name"))?.data as PersonaRecord | undefined;
}

export function recordedExample(branch: readonly PiEntry[]): ExampleRecord | undefined {
  return branch.findLast(isRecord(EXAMPLE_ENTRY, "id"))?.data as ExampleRecord | undefined;
}

/** A persona is recorded after each change that it makes, so any later change is the user's. */
export function changedByUser(branch: readonly PiEntry[]): { model: boolean; thinking: boolean } {
  const since = branch.slice(branch.findLastIndex(isRecord(PERSONA_ENTRY, "name")) + 1);
  return {
    model: since.some(({ type }) => type === "model_change"),
    thinking: since.some(({ type }) => type === "thinking_level_change"),
  };
}

export function hasBegun(branch: readonly PiEntry[]): boolean {
  return branch.some(({ message }) => message?.role === "user" || message?.role === "assistant");
}

function isRecord(entryType: string, key: string): (entry: PiEntry) => boolean {
  return ({ customType, data }) =>
    customType === entryType && isMapping(data) && (data[key] === null || typeof data[key] === "string");
}
