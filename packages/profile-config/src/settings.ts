import { join } from "node:path";
import type { Disk } from "@po-profiles/profile-confinement";
import { HINTS } from "@po-profiles/profile-diagnostics";
import { isMapping, parseYamlAs } from "@po-profiles/profile-formats";
import { type HostConfigDocument, isHostConfigDocument } from "../generated/config.js";
import { type Keep, readConfigFile, SETTINGS_FILE } from "./read-config-file.ts";
import type { Scope } from "./scope.ts";
import type { Selector } from "./select.ts";

export interface VoiceSettings {
  readonly engine?: string;
  readonly voice?: string;
  readonly rate?: number;
}

interface Reader {
  readonly disk: Disk;
  readonly keep: Keep;
}

/** Our part of a scope's `config.yaml`. Its other keys are the host's. Throws `invalid-config`. */
export function readSettings(places: Reader, scope: Scope): NonNullable<HostConfigDocument> {
  const text = readConfigFile(places, scope, SETTINGS_FILE);
  if (text === null) return {};
  const file = join(scope.configFolder, SETTINGS_FILE);
  return places.keep(
    file,
    () => parseYamlAs(isHostConfigDocument, text, file, "invalid-config", { foreignTags: true }).value ?? {},
  );
}

/** `run.modelProfile` of the personal `config.yaml`. A repository's never counts, since this says where prompts go. */
export function readDefaultModel(places: Reader & { readonly personal: Scope | null }): Selector {
  const { personal } = places;
  const run: unknown = personal && readSettings(places, personal).run;
  // A host may have a `run` key of its own, of any kind.
  const id = isMapping(run) && run["modelProfile"];
  return {
    name: id && typeof id === "string" ? id : undefined,
    remedy: HINTS.defaultModel,
    source: "run.modelProfile",
    place: personal ? { file: join(personal.configFolder, SETTINGS_FILE) } : undefined,
  };
}

export function readScopeVoice(places: Reader, scope: Scope): VoiceSettings | null {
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
