import { isAbsolute, join, normalize, resolve } from "node:path";
import {
  asDisk,
  childPath,
  type DirectoryEntry,
  type FileSystem,
  Folder,
  type Target,
  untilSettled,
} from "@po-profiles/profile-confinement";
import {
  asFault,
  attempt,
  atTheEdge,
  concerning,
  type Diagnostic,
  failure,
  Fault,
  orNull,
  orThrow,
  type Place,
  type Problem,
  type Reported,
  warning,
} from "@po-profiles/profile-diagnostics";
import { decodeText, splitFrontMatter } from "@po-profiles/profile-formats";
import { iconFromFile, NO_ICON } from "./icon.ts";
import { parseFrontMatter, type ProfileText, strayHeader } from "./parse-front-matter.ts";
import {
  checkLength,
  cleanText,
  joinTexts,
  MAX_PERSONA_FILE_BYTES,
  type PersonaContent,
} from "./persona-content.ts";
import { isMarkdown, PERSONA_FILES, personaFilesIn, PROFILE_FILE } from "./persona-files.ts";
import { ALL_TOOLS, type Allows, allowsOf, isHostsOwn } from "./tool-limits.ts";

/** A folder that holds persona files, listed but not yet read. */
export interface PersonaFolder {
  /** Confined to itself, so that no link brings in text or an image from elsewhere. */
  readonly folder: Folder;
  /** What messages call it. */
  readonly path: string;
  readonly entries: readonly DirectoryEntry[];
  /** The persona files among the entries, in order. */
  readonly files: readonly DirectoryEntry[];
}

export interface FolderContent extends PersonaContent {
  /** Set where it reads like a slip in editing: it says nothing at all, or its front matter does not parse. */
  readonly doubt: Problem | undefined;
}

interface Part {
  readonly name: string;
  readonly text: string;
}

/** What one persona folder says, with no `extends` applied. Rejects with `invalid-persona`. */
export async function readPersona(options: {
  readonly dir: string;
  readonly fs?: FileSystem;
}): Promise<Reported<PersonaContent>> {
  const path = resolve(options.dir);
  const read = (): PersonaContent => {
    const listed = concerning("the folder", { file: path }, () =>
      listPersonaFolder(Folder.open(asDisk(options.fs), path), path),
    );
    if (!listed) throw noPersonaFiles(path);
    return readPersonaFolder(listed, true);
  };
  try {
    const value = await untilSettled(read);
    return { value, diagnostics: value.warnings };
  } catch (thrown) {
    throw thrown instanceof Fault && !thrown.isPassing
      ? failure("invalid-persona", thrown)
      : atTheEdge(thrown);
  }
}

/** Null where the folder holds no persona file, which makes it no persona. Throws `Fault`. */
export function listPersonaFolder(opened: Folder, path: string): PersonaFolder | null {
  const folder = opened.confined();
  const entries = folder.list();
  const files = personaFilesIn(entries);
  return files.length > 0 ? { folder, path, entries, files } : null;
}

export function noPersonaFiles(file: string): Fault {
  const message = `the folder has none of ${PERSONA_FILES.join(", ")}`;
  return new Fault("invalid", { file, message, hint: "add one, with the persona's text" });
}

/** Whether a folder that gave this fault is unreadable, and so passed over. Any other is broken, and keeps its place. */
export function isUnreadable({ reason, detail }: Fault): boolean {
  return reason !== "invalid" && reason !== "too-large" && detail !== "include";
}

/** Throws `Fault`. */
export function readPersonaFolder(source: PersonaFolder, withIcon: boolean): FolderContent {
  const { folder, path, entries, files } = source;
  const whole = files.map((entry) => ({
    name: entry.name,
    text: readPersonaFile(folder, entry, childPath(path, entry.name)),
  }));
  const own = whole.find(({ name }) => name.toLowerCase() === PROFILE_FILE);
  const profile: ProfileText = own
    ? parseFrontMatter(own.text, childPath(path, own.name))
    : parseFrontMatter("", path);
  const { header, meta, locate } = profile;

  const warnings = [...profile.warnings];
  for (const part of whole)
    if (part !== own) warnings.push(...strayHeader(part.text, childPath(path, part.name)));
  if (header.include !== undefined) whole.push(...readIncludes(source, profile, warnings));
  const text = joinTexts(
    whole.map((part) => cleanText(part === own ? profile.body : part.text)),
    path,
  );

  const named = withIcon ? header.icon : undefined;
  const readIcon = (name: string, limit: number): Uint8Array =>
    folder.read(entries.find((entry) => entry.name === name) ?? name, { limit, settled: true });
  const icon =
    named === undefined
      ? NO_ICON
      : iconFromFile(
          named,
          (limit) => readIcon(named, limit),
          () => locate(["icon"]),
        );

  const read = whole.map(({ name }) => name);
  const empty = whole.filter((part) => !/\S/.test(part.text));
  const advice = empty.map(({ name }) =>
    warning("persona-advice", {
      file: join(path, name),
      message: "the file is empty",
      hint: "write its text, or remove it",
    }),
  );
  return {
    header,
    locate,
    text,
    icon: icon.icon,
    allows: limitsOf(meta["tools"], () => locate(["tools"]), advice),
    meta,
    files: {
      read,
      unread: entries.map(({ name }) => name).filter((name) => !read.includes(name) && isMarkdown(name)),
      icon: icon.icon ? named : undefined,
    },
    warnings: [...warnings, ...icon.warnings],
    advice,
    doubt:
      empty.length === whole.length ? { file: path, message: "the persona has no text" } : profile.keptInText,
  };
}

/** The front matter alone. Throws `Fault`. */
export function readProfileHeader({ folder, path, files: [first] }: PersonaFolder): PersonaContent["header"] {
  if (first?.name.toLowerCase() !== PROFILE_FILE) return {};
  const file = childPath(path, first.name);
  return parseFrontMatter(readPersonaFile(folder, first, file), file).header;
}

/** Whether a Markdown file can be read and starts with a header, as other tools' agents do. */
export function hasHeader(folder: Folder, entry: DirectoryEntry): boolean {
  // It is asked only for a warning, so not even a passing fault fails the call.
  const text = attempt(() => readPersonaFile(folder, entry, entry.name));
  return typeof text === "string" && splitFrontMatter(text) !== null;
}

/** A host may keep a `tools` of its own in `profile.md`. One that names no tool that we know sets no limit. */
function limitsOf(tools: unknown, place: () => Place, advice: Diagnostic[]): Allows {
  if (tools === undefined) return ALL_TOOLS;
  const names = Array.isArray(tools) ? tools.map((name) => (typeof name === "string" ? name : "?")) : tools;
  if ((typeof names === "string" || Array.isArray(names)) && !isHostsOwn(names)) return allowsOf(names);
  const message =
    "tools is no list with a known tool in it, so it is taken for a host's own and sets no limit";
  advice.push(
    warning("persona-advice", {
      ...place(),
      message,
      hint: "to set limits, list some of read, edit, shell and web",
    }),
  );
  return ALL_TOOLS;
}

function readPersonaFile(folder: Folder, target: Target, file: string): string {
  const read = (): Uint8Array => {
    // A link to `.env` beside the persona would otherwise be sent to the model.
    if ((typeof target === "string" || target.isSymbolicLink()) && !isMarkdown(folder.realPathOf(target))) {
      const message = "is a link that does not end at a .md file";
      throw new Fault("not-regular", { message, hint: "link to a .md file, or copy the text here" });
    }
    return folder.read(target, { limit: MAX_PERSONA_FILE_BYTES, settled: true });
  };
  return decodeText(
    orThrow(read, (fault) => fault.about("the file", { file })),
    file,
  );
}

function readIncludes(
  { folder, path, files }: PersonaFolder,
  { header, locate }: ProfileText,
  warnings: Diagnostic[],
): Part[] {
  const seen = new Set(files.map((entry) => orNull(() => folder.realPathOf(entry))));
  const hint = "name a .md file inside the persona's folder, in its exact letter case";
  const parts: Part[] = [];
  let length = 0;
  for (const [index, name] of [header.include ?? []].flat().entries()) {
    const place = locate(["include", String(index)]);
    if (isAbsolute(name) || !isMarkdown(name))
      throw new Fault("invalid", {
        ...place,
        message: "an include is not a relative path to a .md file",
        hint,
      });
    try {
      const real = concerning("an include", place, () => folder.realPathOf(name));
      if (seen.has(real)) {
        const message = "an include names a file that is in the text already, so it is not repeated";
        warnings.push(warning("front-matter", { ...place, message, hint: "remove it from the list" }));
        continue;
      }
      seen.add(real);
      const text = readPersonaFile(folder, name, join(path, name));
      checkLength((length += text.length), path);
      parts.push({ name: normalize(name), text });
    } catch (thrown) {
      const fault = asFault(thrown);
      if (fault.isPassing) throw thrown;
      throw fault.with({ hint: fault.reason === "missing" ? hint : fault.hint, detail: "include" });
    }
  }
  return parts;
}
