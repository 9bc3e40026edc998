import { join } from "node:path";
import type { DirectoryEntry, Folder } from "@po-profiles/profile-confinement";
import { decodeText } from "@po-profiles/profile-formats";
import { attempt, failAs, failure, Fault, warning } from "@po-profiles/profile-diagnostics";
import { MAX_CONFIG_BYTES, openInScope, type Scope } from "./scope.ts";
import type { Workspace } from "./workspace.ts";

interface ConfigFolder {
  readonly folder: Folder;
  readonly entries: readonly DirectoryEntry[];
}

// What habit, or an editor on Windows, makes of ".yaml".
const YAML_ENDINGS = /(?:\.ya?ml)+(?:\.txt)?$/;
// A scope lives for one call, in which one listing serves both of its files.
const listed = new WeakMap<Scope, ConfigFolder | Fault>();

/** The text of a file in the scope's `.po` folder, or null if it is absent. */
export function readConfigFile(workspace: Workspace, scope: Scope, name: string): string | null {
  const file = join(scope.configFolder, name);
  const config = configFolderOf(workspace, scope);
  if (config instanceof Fault) {
    if (config.reason === "missing") return null;
    throw failure("invalid-config", config.about("the folder", { file: scope.configFolder }));
  }
  const alike = config.entries.filter(
    (entry) => entry.name.toLowerCase().replace(YAML_ENDINGS, ".yaml") === name,
  );
  if (alike.length === 0) return null;

  // Without an exact match the disk decides, since some ignore letter case.
  const target = alike.find((entry) => entry.name === name) ?? name;
  const bytes = attempt(() => config.folder.read(target, { limit: MAX_CONFIG_BYTES }));
  if (!(bytes instanceof Fault)) return failAs("invalid-config", () => decodeText(bytes, file));
  if (bytes.reason !== "missing") throw failure("invalid-config", bytes.about("the file", { file }));
  for (const entry of alike.filter((other) => other !== target)) {
    const problem = {
      file: join(scope.configFolder, entry.name),
      message: "this file is not read",
      hint: `rename it to ${name}`,
    };
    workspace.report.add([warning("misnamed-file", problem)]);
  }
  return null;
}

function configFolderOf({ disk }: Workspace, scope: Scope): ConfigFolder | Fault {
  const config =
    listed.get(scope) ??
    attempt(() => {
      const folder = openInScope(disk, scope, scope.configFolder);
      return { folder, entries: folder.list() };
    });
  listed.set(scope, config);
  return config;
}
