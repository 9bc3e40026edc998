import { join } from "node:path";
import { MAX_PERSONA_FILE_BYTES } from "@po-profiles/persona-identity";
import { type Places, userFolder } from "@po-profiles/profile-config";
import { digestOf, Folder } from "@po-profiles/profile-confinement";
import { Fault, fileFault, HINTS, once, orNull, type Problem } from "@po-profiles/profile-diagnostics";
import type { Labels } from "@po-profiles/profile-discovery";
import { isMapping, parseStoredJson } from "@po-profiles/profile-formats";
import { type Verdict, VERDICTS } from "./agent-file.ts";
import type { CollectionFiles } from "./lay-out.ts";

/**
 * One file of a commit. A link, or a file past the size limit, is not stored and has no digest. One whose path
 * some system cannot hold is stored under another.
 */
export type IndexEntry = readonly [path: string, verdict: Verdict, digest?: string, storedAs?: string];

/** Written with the files, so that selecting one persona reads no other. */
export interface StoreIndex {
  readonly version: 1;
  readonly files: readonly IndexEntry[];
}

export interface FetchedFiles extends CollectionFiles {
  /** The stored files that are no longer what was fetched. It reads them all. */
  changedFiles(): Promise<Problem[]>;
}

/** No file of a commit is stored under a name that starts with `@`. */
export const INDEX_FILE = "@index.json";
/** Each agent file's `Labels` by its path, so that a search reads none of them. It is apart, since nothing else needs it. */
export const LABELS_FILE = "@labels.json";
const MAX_INDEX_BYTES = 128 * 1024 * 1024;
const CHANGED = new Fault("missing", {
  message: "was changed or removed after it was fetched",
  hint: HINTS.install,
});
const UPSTREAM = "ask the collection's authors to change it";

/** The folder that holds one folder for each fetched commit of a URL. Throws `Fault`. */
export function storeOf(places: Places, url: string): string {
  const readable = repositoryName(url)
    .replaceAll(/[^\w-]+/g, "-")
    .slice(0, 24);
  return join(userFolder(places, "data"), "collections", `${readable}-${digestOf(url).slice(0, 32)}`);
}

/** The last segment of a git URL, without `.git`. */
export function repositoryName(url: string): string {
  return (
    url
      .split(/[/:]/)
      .findLast((segment) => segment !== "" && segment !== ".git")
      ?.replace(/\.git$/, "") ?? ""
  );
}

/** Opens the folder of one fetched commit. Throws `Fault`: `missing`, or another where it is damaged. */
export function fetchedFiles({ disk, pacer }: Places, path: string, url: string): FetchedFiles {
  const folder = Folder.open(disk, path).confined();
  const { files } = parseStoredJson(isStoreIndex, folder.read(INDEX_FILE, { limit: MAX_INDEX_BYTES }));
  const byPath = new Map(files.map((entry) => [entry[0], entry]));
  const locate = (file: string): string => join(path, byPath.get(file)?.[3] ?? file);

  const intact = ([file, , digest, storedAs = file]: IndexEntry): Uint8Array | null => {
    const bytes = orNull(() => folder.read(storedAs, { limit: MAX_PERSONA_FILE_BYTES }));
    return bytes && digestOf(bytes) === digest ? bytes : null;
  };
  const labels = once(() =>
    orNull(() => parseStoredJson(isLabelsByPath, folder.read(LABELS_FILE, { limit: MAX_INDEX_BYTES }))),
  );
  return {
    labelsOf: (file) => labels()?.[file],
    topName: repositoryName(url),
    isAgentsFolder: false,
    paths: [...byPath.keys()],
    locate,
    verdictOn: (file) => byPath.get(file)?.[1],
    read(file) {
      const entry = byPath.get(file);
      if (!entry) throw fileFault("missing");
      if (entry[1] === "link")
        throw new Fault("outside", { message: "is a link, and none is fetched", hint: UPSTREAM });
      if (entry[2] === undefined)
        throw new Fault("too-large", { message: "is larger than the limit of 1 MiB", hint: UPSTREAM });
      const bytes = intact(entry);
      if (bytes) return bytes;
      throw CHANGED;
    },
    async changedFiles() {
      const changed: Problem[] = [];
      await pacer.each(files, (entry) => {
        if (entry[2] !== undefined && !intact(entry))
          changed.push(CHANGED.about("the file", { file: locate(entry[0]) }));
      });
      return changed;
    },
  };
}

/** The same, or null where it is absent or its index is damaged. A passing fault is thrown. */
export function openFetched(places: Places, url: string, commit: string): FetchedFiles | null {
  const path = join(storeOf(places, url), commit);
  return orNull(() => fetchedFiles(places, path, url));
}

function isStoreIndex(value: unknown): value is StoreIndex {
  const { version, files } = Object(value) as Record<string, unknown>;
  return version === 1 && Array.isArray(files) && files.every(isIndexEntry);
}

function isLabelsByPath(value: unknown): value is Readonly<Record<string, Labels>> {
  return (
    isMapping(value) &&
    Object.values(value).every(
      (labels) => isMapping(labels) && Object.values(labels).every((text) => typeof text === "string"),
    )
  );
}

function isIndexEntry(entry: unknown): boolean {
  return (
    Array.isArray(entry) &&
    entry.every((part) => typeof part === "string") &&
    VERDICTS.includes(entry[1] as Verdict)
  );
}
