import { childPath, type Folder } from "@po-profiles/profile-confinement";
import { attemptRead, deepFreeze, Fault } from "@po-profiles/profile-diagnostics";
import { type Binding, isStoredConfiguration } from "../generated/prefill-config.js";
import { MAX_JSON_BYTES, readJson } from "./check-json.ts";
import { access, exampleFault } from "./diagnostic.ts";
import { CONFIG_FILE, type Library } from "./library.ts";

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

export const NO_RULES: ProfileConfiguration = deepFreeze({ defaultProfileId: null, bindings: [] });

/** Throws `Fault`. */
export function readConfig({ path }: Library, root: Folder | null): ProfileConfiguration {
  if (!root) return NO_RULES;
  const file = childPath(path, CONFIG_FILE);
  const options = { limit: MAX_JSON_BYTES, stable: true, settled: true };
  const bytes = attemptRead(() => access(file, () => root.read(CONFIG_FILE, options)));
  if (!(bytes instanceof Fault)) return parseConfig(bytes, file);
  if (bytes.reason === "missing") return NO_RULES;
  throw bytes;
}

/** Throws `Fault`. */
export function parseConfig(bytes: Uint8Array, file: string): ProfileConfiguration {
  const { defaultProfileId = null, bindings = [] } = readJson(
    isStoredConfiguration,
    bytes,
    "configuration",
    file,
  );
  if (hasRepeatedTarget(bindings)) throw exampleFault("configuration/duplicate-binding", { file });
  return deepFreeze({ defaultProfileId, bindings });
}

export function hasRepeatedTarget(bindings: readonly ProfileBinding[]): boolean {
  return (
    new Set(bindings.map(({ provider, model }) => JSON.stringify([provider, model]))).size < bindings.length
  );
}
