import { join } from "node:path";
import { AccessError, attempt, decodeText, Folder } from "@po-profiles/profile-confinement";
import { failure, warning } from "@po-profiles/profile-diagnostics";
import { accessProblem, MOST_CONFIG_BYTES, openInScope, type Scope } from "./scope.ts";
import type { Workspace } from "./workspace.ts";

// What habit, or an editor on Windows, makes of ".yaml".
const YAML_ENDINGS = /(?:\.ya?ml)+(?:\.txt)?$/;

/** The text of a file in the scope's `.po` folder, or null if it is absent. */
export function readConfigFile({ disk, report }: Workspace, scope: Scope, name: string): string | null {
  const file = join(scope.configFolder, name);
  const folder = attempt(() => openInScope(disk, scope, scope.configFolder));
  const bytes =
    folder instanceof Folder ? attempt(() => folder.read(name, { limit: MOST_CONFIG_BYTES })) : folder;
  if (!(bytes instanceof AccessError)) {
    const text = decodeText(bytes, file);
    if (typeof text !== "string") throw failure("invalid-config", text);
    return text;
  }
  if (bytes.reason !== "missing") throw failure("invalid-config", accessProblem("the file", bytes, { file }));

  const entries = folder instanceof Folder ? attempt(() => folder.list()) : [];
  for (const entry of entries instanceof AccessError ? [] : entries) {
    if (entry.name.toLowerCase().replace(YAML_ENDINGS, ".yaml") !== name) continue;
    const problem = {
      file: join(scope.configFolder, entry.name),
      message: "this file is not read",
      hint: `rename it to ${name}`,
    };
    report.add([warning("misnamed-file", problem)]);
  }
  return null;
}
