import { basename, dirname, resolve } from "node:path";
import { openInScope, type Workspace } from "@po-profiles/profile-config";
import { childPath, Folder, isInside, readTree, type TreeFile } from "@po-profiles/profile-confinement";
import { attempt, failure } from "@po-profiles/profile-diagnostics";
import { isMarkdown, MAX_PERSONA_FILE_BYTES as limit } from "@po-profiles/persona-identity";
import type { Target } from "./target-scope.ts";

const skips = (name: string): boolean => name === ".git" || name === "node_modules";

/** The file that a path names, or the files below it. Throws `import-skipped` where there is neither. */
export async function readAgents({ workspace }: Target, given: string): Promise<TreeFile[]> {
  const path = resolve(workspace.cwd, given);
  const folder = attempt(() => openSource(workspace, path));
  if (folder instanceof Folder)
    return readTree(folder, path, { skips, wants: isMarkdown, limit, pacer: workspace.pacer });
  if (folder.reason !== "not-directory")
    throw failure("import-skipped", folder.about("this path", { file: path }));
  return [
    { path, content: attempt(() => openSource(workspace, dirname(path)).read(basename(path), { limit })) },
  ];
}

/** Links must not carry private files into a persona. Only the user's own dot-folders, such as `~/.claude`, may link anywhere. */
function openSource({ disk, repository, home }: Workspace, path: string): Folder {
  const [root] = repository?.scopes ?? [];
  if (root && isInside(root.base, path)) return openInScope(disk, root, path);
  const folder = Folder.open(disk, path);
  return home !== null && path.startsWith(childPath(home, ".")) ? folder : folder.confined();
}
