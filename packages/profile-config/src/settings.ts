import { join } from "node:path";
import { parseYamlAs } from "@po-profiles/profile-formats";
import { type HostConfigDocument, isHostConfigDocument } from "../generated/config.js";
import { readConfigFile, SETTINGS_FILE } from "./read-config-file.ts";
import type { Scope } from "./scope.ts";
import type { Places } from "./workspace.ts";

export interface VoiceSettings {
  readonly engine?: string;
  readonly voice?: string;
  readonly rate?: number;
}

/** Our part of a scope's `config.yaml`. Its other keys are the host's. Throws `invalid-config`. */
export function readSettings(
  places: Pick<Places, "disk" | "keep">,
  scope: Scope,
): NonNullable<HostConfigDocument> {
  const text = readConfigFile(places, scope, SETTINGS_FILE);
  if (text === null) return {};
  const file = join(scope.configFolder, SETTINGS_FILE);
  return places.keep(
    file,
    () => parseYamlAs(isHostConfigDocument, text, file, "invalid-config", { foreignTags: true }).value ?? {},
  );
}

export function readScopeVoice(places: Places, scope: Scope): VoiceSettings | null {
  const tts = readSettings(places, scope).voice?.autoCapture?.tts;
  return tts ? shadowVoice({ ...tts, rate: tts.rate === undefined ? undefined : Number(tts.rate) }) : null;
}

/** Later settings shadow earlier ones field by field. Null where no field is set. */
export function shadowVoice(...layers: readonly (VoiceSettings | null | undefined)[]): VoiceSettings | null {
  let merged: VoiceSettings | null = null;
  for (const layer of layers) {
    for (const field of ["engine", "voice", "rate"] as const) {
      if (layer?.[field] !== undefined) merged = Object.assign(merged ?? {}, { [field]: layer[field] });
    }
  }
  return merged;
}
