import { join } from "node:path";
import { parseYamlAs } from "@po-profiles/profile-formats";
import { isHostConfigDocument } from "../generated/config.js";
import type { Scope } from "./scope.ts";
import { readConfigFile } from "./read-config-file.ts";
import type { Workspace } from "./workspace.ts";

export interface VoiceSettings {
  readonly engine?: string;
  readonly voice?: string;
  readonly rate?: number;
}

const HOST_CONFIG_FILE = "config.yaml";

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

/** `voice.autoCapture.tts` of the personal `config.yaml`, shadowed by the repository's. */
export function readVoiceSettings(workspace: Workspace): VoiceSettings | null {
  return shadowVoice(...workspace.scopes.map((scope) => readScopeVoice(workspace, scope)));
}

export function readScopeVoice(workspace: Workspace, scope: Scope): VoiceSettings | null {
  const text = readConfigFile(workspace, scope, HOST_CONFIG_FILE);
  if (text === null) return null;
  const file = join(scope.configFolder, HOST_CONFIG_FILE);
  return (
    parseYamlAs(isHostConfigDocument, text, file, "invalid-config", { foreignTags: true }).value?.voice
      ?.autoCapture?.tts ?? null
  );
}
