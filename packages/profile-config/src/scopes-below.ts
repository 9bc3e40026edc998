import { basename, join } from "node:path";
import { orNull } from "@po-profiles/profile-diagnostics";
import { openPlaces, type WorkspaceOptions } from "./workspace.ts";

// The search runs before a command's own work, in a repository of any size.
const MAX_FOLDERS = 5000;

/** The folders below `cwd` that have a `.po` of their own, which no call from here reads. The shallowest come first. */
export function scopesBelow(options: WorkspaceOptions = {}): string[] {
  const { disk, cwd, repository } = openPlaces(options);
  const own = repository?.scopes[0];
  if (!own) return [];
  const found: string[] = [];
  // It grows as it is iterated.
  const folders = [cwd];
  for (const folder of folders) {
    const entries = orNull(() => disk.readdirSync(folder, { withFileTypes: true })) ?? [];
    if (folder !== cwd && entries.some(({ name }) => name === ".git")) continue;
    for (const entry of entries.filter((one) => one.isDirectory())) {
      if (entry.name === basename(own.configFolder) && folder !== cwd) found.push(folder);
      const isSearched = !entry.name.startsWith(".") && entry.name !== "node_modules";
      if (isSearched && folders.length < MAX_FOLDERS) folders.push(join(folder, entry.name));
    }
  }
  return found;
}
