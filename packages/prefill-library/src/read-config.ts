import { childPath } from "@po-profiles/profile-confinement";
import { attempt, deepFreeze, Fault } from "@po-profiles/profile-diagnostics";
import { type Binding, isStoredConfiguration } from "../generated/prefill-config.js";
import { accessFault, ExampleFault } from "./fault.ts";
import type { Library } from "./library.ts";
import { MAX_JSON_BYTES, parseJson } from "./parse-json.ts";

export const CONFIG_FILE = "config.json";
/** The version that the writer saves. Version 1 is still read. */
export const CONFIGURATION_SCHEMA_VERSION = 2;

export type ProfileBinding = Readonly<Binding>;

export interface ProfileConfiguration {
  readonly defaultProfileId: string | null;
  readonly bindings: readonly ProfileBinding[];
}

export interface ConfigurationDocument extends ProfileConfiguration {
  readonly schemaVersion: typeof CONFIGURATION_SCHEMA_VERSION;
}

/** Throws `ExampleFault`. */
export function readConfig({ path, folder }: Library): ProfileConfiguration {
  const file = childPath(path, CONFIG_FILE);
  const bytes = attempt(() => folder?.read(CONFIG_FILE, { limit: MAX_JSON_BYTES, stable: true }) ?? null);
  if (!(bytes instanceof Fault)) return parseConfig(bytes, file);
  if (bytes.reason === "missing") return parseConfig(null, file);
  throw accessFault(bytes, file);
}

/** Null stands for an absent file. Throws `ExampleFault`. */
export function parseConfig(bytes: Uint8Array | null, file: string): ProfileConfiguration {
  const stored = bytes && parseJson(isStoredConfiguration, bytes, "configuration", file);
  const bindings = stored?.bindings ?? [];
  if (hasRepeatedTarget(bindings)) throw new ExampleFault("configuration", "duplicate-binding", { file });
  return deepFreeze({ defaultProfileId: stored?.defaultProfileId ?? null, bindings });
}

export function hasRepeatedTarget(bindings: readonly ProfileBinding[]): boolean {
  return (
    new Set(bindings.map(({ provider, model }) => JSON.stringify([provider, model]))).size < bindings.length
  );
}
