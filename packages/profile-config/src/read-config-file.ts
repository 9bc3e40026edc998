import { join } from "node:path";
import type { DirectoryEntry, Disk, Folder } from "@po-profiles/profile-confinement";
import {
  attemptRead,
  type Diagnostic,
  failAs,
  failure,
  Fault,
  type Problem,
  warning,
} from "@po-profiles/profile-diagnostics";
import { decodeText } from "@po-profiles/profile-formats";
import { CATALOG_FILE, COLLECTIONS_FILE, MAX_CONFIG_BYTES, openInScope, type Scope } from "./scope.ts";

/**
 * Runs the step that turns the file or folder `key` into a value. A snapshot passes one that gives the last good
 * value where the step finds the content invalid, or where `doubt` finds the new value unfit.
 */
export type Keep = <T>(key: string, parse: () => T, doubt?: (value: T) => Problem | undefined) => T;

interface ConfigFolder {
  readonly folder: Folder;
  readonly entries: readonly DirectoryEntry[];
}

interface OnDisk {
  readonly disk: Disk;
}

export const SETTINGS_FILE = "config.yaml";

// What habit, or an editor on Windows, makes of ".yaml".
const YAML_ENDINGS = /(?:\.ya?ml)+(?:\.txt)?$/;
// A scope lives for one call, in which one listing serves all of its files.
const listings = new WeakMap<Scope, ConfigFolder | null>();

/** The text of a file in the scope's `.po` folder, or null if it is absent. Throws `invalid-config`. */
export function readConfigFile(places: OnDisk, scope: Scope, name: string): string | null {
  const config = configFolderOf(places, scope);
  const alike = spellingsOf(config, name);
  if (!config || alike.length === 0) return null;

  // Without an exact match the disk decides, since some ignore letter case.
  const target = alike.find((entry) => entry.name === name) ?? name;
  const file = join(scope.configFolder, name);
  const bytes = attemptRead(() => config.folder.read(target, { limit: MAX_CONFIG_BYTES, settled: true }));
  if (!(bytes instanceof Fault)) return failAs("invalid-config", () => decodeText(bytes, file));
  if (bytes.reason === "missing") return null;
  throw failure("invalid-config", bytes.about("the file", { file }));
}

/** Whether the scope seems to have the file, by its listing alone. */
export function hasConfigFile(places: OnDisk, scope: Scope, name: string): boolean {
  return spellingsOf(configFolderOf(places, scope), name).length > 0;
}

/** Warns of each file that is not read because of its name, such as `profiles.yml`. */
export function misnamedConfigFiles(places: OnDisk, scope: Scope): Diagnostic[] {
  return [CATALOG_FILE, COLLECTIONS_FILE, SETTINGS_FILE].flatMap((name) => {
    const alike = spellingsOf(configFolderOf(places, scope), name);
    if (alike.some((entry) => entry.name === name) || readConfigFile(places, scope, name) !== null) return [];
    return alike.map((entry) =>
      warning("misnamed-file", {
        file: join(scope.configFolder, entry.name),
        message: "this file is not read",
        hint: `rename it to ${name}`,
      }),
    );
  });
}

function spellingsOf(config: ConfigFolder | null, name: string): DirectoryEntry[] {
  return (
    config?.entries.filter((entry) => entry.name.toLowerCase().replace(YAML_ENDINGS, ".yaml") === name) ?? []
  );
}

function configFolderOf({ disk }: OnDisk, scope: Scope): ConfigFolder | null {
  const known = listings.get(scope);
  if (known !== undefined) return known;
  const listed = attemptRead(() => {
    const folder = openInScope(disk, scope, scope.configFolder);
    return { folder, entries: folder.list() };
  });
  if (listed instanceof Fault && listed.reason !== "missing")
    throw failure("invalid-config", listed.about("the folder", { file: scope.configFolder }));
  const config = listed instanceof Fault ? null : listed;
  listings.set(scope, config);
  return config;
}
