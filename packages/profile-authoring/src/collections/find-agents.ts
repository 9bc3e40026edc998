import { basename, dirname, join, resolve, sep } from "node:path";
import {
  type Agent,
  brokenCause,
  Collection,
  folderFiles,
  isAgents,
  isFolderFile,
  isLitter,
  isReadme,
  singleFile,
  stemOf,
} from "@po-profiles/persona-collections";
import { openInScope, type Workspace } from "@po-profiles/profile-config";
import { childPath, Folder, isInside } from "@po-profiles/profile-confinement";
import {
  attemptRead,
  concerning,
  type Diagnostic,
  failAs,
  failure,
  Fault,
  HINTS,
  warning,
} from "@po-profiles/profile-diagnostics";
import { brokenExamples, type Cause } from "./count-left.ts";

export interface FoundAgent {
  readonly agent: Agent;
  /** Its file or folder. */
  readonly from: string;
  /** The names that it could go by, the best first. Any of them may be unfit for a folder. */
  readonly names: readonly string[];
  /** The folders above it, the nearest first, without `agents`. */
  readonly above: readonly string[];
}

export interface Found {
  readonly agents: Map<string, FoundAgent>;
  readonly left: Map<string, Cause>;
  readonly warnings: Diagnostic[];
}

const ALL = { paths: [], include: [] };

/** Reads the files and folders that the user named. Throws `import-skipped` for a path that is neither. */
export async function findAgents(workspace: Workspace, paths: readonly string[]): Promise<Found> {
  const found: Found = { agents: new Map(), left: new Map(), warnings: [] };
  for (const given of paths) {
    const path = resolve(workspace.cwd, given);
    const folder = attemptRead(() => openSource(workspace, path));
    if (folder instanceof Folder) await findBelow(workspace, folder, found);
    else if (folder.reason !== "not-directory") {
      const hint = folder.reason === "missing" ? HINTS.importPath : folder.hint;
      throw failure("import-skipped", folder.about("this path", { file: path }).with({ hint }));
    }
    // Among several paths, a README or what a system left is there by a shell's `*`.
    else if (paths.length > 1 && isReadme(basename(path))) found.left.set(path, "readme");
    else if (paths.length === 1 || !isLitter(basename(path))) findNamed(workspace, path, found);
  }
  return found;
}

async function findBelow(workspace: Workspace, folder: Folder, found: Found): Promise<void> {
  const collection = new Collection(await folderFiles(folder, ALL, workspace.pacer), ALL, workspace);
  const inventory = await collection.inventory();
  for (const [path, cause] of inventory.left) found.left.set(join(folder.path, path), cause);
  found.warnings.push(...brokenExamples(collection, inventory, "import-skipped"));
  await workspace.pacer.each(inventory.members, ({ candidate }) => {
    add(
      found,
      collection.files.locate(candidate.path),
      collection.read(candidate),
      candidate.kind !== "file",
    );
  });
}

/** A file that is named is meant, whatever its name and with or without a header. */
function findNamed(workspace: Workspace, path: string, found: Found): void {
  const folder = failAs("import-skipped", () =>
    concerning("this path", { file: path }, () => openSource(workspace, dirname(path))),
  );
  add(found, path, singleFile(folder, basename(path), workspace.keep), false);
}

function add(found: Found, from: string, agent: Agent | Fault, isFolder: boolean): void {
  if (agent instanceof Fault) {
    found.left.set(from, brokenCause(agent));
    found.warnings.push(warning("import-skipped", agent));
    return;
  }
  // A lone SOUL.md or system.md is named after its folder, as it would be in a tree.
  const named = !isFolder && isFolderFile(basename(from), basename(dirname(from))) ? dirname(from) : from;
  const own = isFolder || named !== from ? basename(named) : stemOf(basename(from));
  const header = agent.header.name ?? "";
  const above = dirname(named)
    .split(sep)
    .filter((folder) => folder !== "" && !isAgents(folder))
    .toReversed();
  found.left.delete(from);
  found.agents.set(from, { agent, from, names: isFolder ? [own, header] : [header, own], above });
}

/** Links must not carry private files into a persona. Only the user's own dot-folders, such as `~/.claude`, may link anywhere. */
function openSource({ disk, repository, home }: Workspace, path: string): Folder {
  const [root] = repository?.scopes ?? [];
  if (root && isInside(root.base, path)) return openInScope(disk, root, path);
  const folder = Folder.open(disk, path);
  return home !== null && path.startsWith(childPath(home, ".")) ? folder : folder.confined();
}
