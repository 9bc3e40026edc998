import { basename, join } from "node:path";
import type { Keep } from "@po-profiles/profile-config";
import {
  byName,
  type DirectoryEntry,
  type Folder,
  type Pacer,
  type Target,
} from "@po-profiles/profile-confinement";
import { attemptRead, concerning, failure, Fault, fileFault, orNull } from "@po-profiles/profile-diagnostics";
import { isAgentFileName } from "./agent-file.ts";
import type { Selection } from "./declarations.ts";
import {
  type CollectionFiles,
  isAgents,
  isInDotFolder,
  isLitter,
  MAX_COLLECTION_BYTES,
  MAX_DEPTH,
  MAX_ENTRIES,
  pathIn,
  startOf,
} from "./lay-out.ts";
import { type Agent, AgentReader } from "./read-agent.ts";

interface Listed {
  readonly folder: Folder;
  readonly entry: DirectoryEntry;
}

const LIMITS = {
  entries: `has more than 200,000 files and folders`,
  depth: `has folders more than ${MAX_DEPTH} deep`,
  bytes: "has more than 256 MiB of text",
  download: "is a download of more than 1 GiB",
};

export function pastLimit(limit: keyof typeof LIMITS, file?: string): Fault {
  const message = `the collection ${LIMITS[limit]}, which is the limit`;
  return new Fault("too-large", { file, message, hint: "use a smaller folder or repository" });
}

/** Lists a folder, whose boundary decides which links are followed. It reads no file yet. Throws `Fault`. */
export async function folderFiles(top: Folder, selection: Selection, pacer: Pacer): Promise<CollectionFiles> {
  const listed = await walk(top, selection, pacer);
  let bytesRead = 0;
  return {
    topName: basename(top.path),
    // A clone of a repository that is named "agents" is not an agents/ folder.
    isAgentsFolder: isAgents(basename(top.path)) && !top.list().some(({ name }) => name === ".git"),
    paths: [...listed.keys()].toSorted(),
    locate: (path) => join(top.path, path),
    verdictOn: () => undefined,
    read(path, limit) {
      const found = listed.get(path);
      if (!found) throw fileFault("missing");
      const bytes = readListed(found.folder, found.entry, limit);
      if ((bytesRead += bytes.length) > MAX_COLLECTION_BYTES)
        throw failure("invalid-config", pastLimit("bytes", top.path));
      return bytes;
    },
  };
}

/** One file, whatever its name, and with or without a header. */
export function singleFile(folder: Folder, name: string, keep: Keep): Agent | Fault {
  const files: CollectionFiles = {
    topName: "",
    isAgentsFolder: false,
    paths: [name],
    locate: (path) => join(folder.path, path),
    verdictOn: () => undefined,
    read: (path, limit) => readListed(folder, path, limit),
  };
  return attemptRead(() =>
    new AgentReader(files, [], keep).read({ path: name, files: [name], kind: "file", segments: [] }),
  );
}

function readListed(folder: Folder, target: Target, limit: number): Uint8Array {
  // A link to `.env` would otherwise be sent to the model.
  if (
    isAgentFileName(typeof target === "string" ? target : target.name) &&
    !isAgentFileName(folder.realPathOf(target))
  )
    throw new Fault("outside", { message: "is a link to another kind of file", hint: "copy the text here" });
  return folder.read(target, { limit, settled: true });
}

/** The files by path. A folder that is not entered is listed in their place, with null. */
async function walk(top: Folder, selection: Selection, pacer: Pacer): Promise<Map<string, Listed | null>> {
  const listed = new Map<string, Listed | null>();
  const seen = new Set([top.realPath]);
  const linked: (() => Promise<void>)[] = [];
  let count = 0;

  const enter = async ({ folder, entry }: Listed, path: string): Promise<void> => {
    const child = orNull(() => folder.enter(entry));
    if (child && seen.has(child.realPath)) return;
    const entries = child && attemptRead(() => child.list());
    if (!child || !Array.isArray(entries)) return void listed.set(`${path}/`, null);
    if (path.split("/").length > MAX_DEPTH) throw pastLimit("depth", top.path);
    seen.add(child.realPath);
    await visit(child, path, entries);
  };
  const visit = async (folder: Folder, folderPath: string, entries: DirectoryEntry[]): Promise<void> => {
    if ((count += entries.length) > MAX_ENTRIES) throw pastLimit("entries", top.path);
    await pacer.pause();
    for (const entry of entries.toSorted(byName)) {
      const path = pathIn(folderPath, entry.name);
      const isFolder = entry.isSymbolicLink()
        ? !isAgentFileName(path) && !folder.linksToFile(entry)
        : entry.isDirectory();
      const way = isFolder ? wayInto(path, selection) : "file";
      if (way === "file") listed.set(path, { folder, entry });
      else if (way === "report") listed.set(`${path}/`, null);
      else if (way === "enter" && entry.isDirectory()) await enter({ folder, entry }, path);
      else if (way === "enter") linked.push(() => enter({ folder, entry }, path));
    }
  };

  await visit(
    top,
    "",
    concerning("the folder", { file: top.path }, () => top.list()),
  );
  // Links go last, so that a folder with two ways to it is named after the real one.
  for (const enterLinked of linked) await enterLinked();
  return listed;
}

function wayInto(path: string, selection: Selection): "enter" | "report" | "skip" {
  if (selection.paths.some((start) => `${start}/`.startsWith(`${path}/`))) return "enter";
  const start = startOf(path, selection);
  const unnamed = path.split("/").slice(start);
  if (start === undefined || unnamed.some(isLitter)) return "skip";
  return isInDotFolder(unnamed, "agents") ? "report" : "enter";
}
