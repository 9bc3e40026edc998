import { isAbsolute, join, normalize } from "node:path";
import { childPath, type DirectoryEntry, type Folder, type Target } from "@po-profiles/profile-confinement";
import { attempt, type Diagnostic, Fault, type Place, warning } from "@po-profiles/profile-diagnostics";
import { decodeText, type Locate } from "@po-profiles/profile-formats";
import type { FrontMatter } from "../generated/front-matter.js";
import { appendText } from "./append-text.ts";
import { parseFrontMatter } from "./parse-front-matter.ts";
import { orFault, PersonaFault } from "./persona-fault.ts";
import { isMarkdown, MAX_PERSONA_FILE_BYTES, PROFILE_FILE } from "./persona-files.ts";

/** A folder that holds persona files, listed but not yet read. */
export interface PersonaFolder {
  /** Confined to itself, so that no link brings in text or an image from elsewhere. */
  readonly folder: Folder;
  /** As the user knows it, links unresolved. */
  readonly path: string;
  readonly entries: readonly DirectoryEntry[];
  /** The persona files among the entries, in order. */
  readonly files: readonly DirectoryEntry[];
}

/** What one folder says, before `extends` is applied. */
export interface PersonaContent {
  readonly source: PersonaFolder;
  readonly header: FrontMatter;
  readonly locate: Locate;
  readonly text: string;
  /** The files that the text came from, relative to the folder. */
  readonly read: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

/** Throws `PersonaFault`. */
export function readPersonaFolder(source: PersonaFolder): PersonaContent {
  const { folder, path, files } = source;
  const texts = files.map((entry) => readPersonaFile(folder, entry, childPath(path, entry.name)));
  const read = files.map(({ name }) => name);
  const [first = ""] = read;
  const profile =
    first.toLowerCase() === PROFILE_FILE ? parseFrontMatter(texts[0] ?? "", childPath(path, first)) : null;
  if (profile) texts[0] = profile.body;

  const header = profile?.header ?? {};
  const locate = profile?.locate ?? ((): Place => ({ file: path }));
  const text = texts.reduce((joined, part) => appendText(joined, part, path), "");
  const own = { source, header, locate, text, read, warnings: profile?.warnings ?? [] };
  return header.include === undefined ? own : withIncludes(own, [header.include].flat());
}

function readPersonaFile(folder: Folder, target: Target, file: string): string {
  const bytes = attempt(() => {
    // A link to `.env` beside the persona would otherwise be sent to the model.
    if ((typeof target === "string" || target.isSymbolicLink()) && !isMarkdown(folder.realPathOf(target))) {
      const message = "the file is a link that does not end at a .md file";
      throw new PersonaFault("unreadable", {
        file,
        message,
        hint: "link to a .md file, or copy the text here",
      });
    }
    return folder.read(target, { limit: MAX_PERSONA_FILE_BYTES });
  });
  if (bytes instanceof Fault) throw accessFault(bytes, file);
  const text = attempt(() => decodeText(bytes, file));
  if (typeof text !== "string") throw new PersonaFault("broken", text);
  return text;
}

function accessFault(refusal: Fault, file: string): PersonaFault {
  if (refusal.reason !== "outside") {
    const kind = refusal.reason === "too-large" ? "broken" : "unreadable";
    return new PersonaFault(kind, refusal.about("the file", { file }));
  }
  return new PersonaFault("unreadable", {
    file,
    message: "the file leads outside its persona's folder",
    hint: "declare the target's folder as a root, or copy the file here",
  });
}

function withIncludes(own: PersonaContent, includes: readonly string[]): PersonaContent {
  const { folder, path, files } = own.source;
  const read = [...own.read];
  const warnings = [...own.warnings];
  const seen = new Set(files.map((entry) => attempt(() => folder.realPathOf(entry))));
  let { text } = own;

  for (const [index, name] of includes.entries()) {
    const place = own.locate(["include", String(index)]);
    const hint = "name a .md file inside the persona's folder, in its exact letter case";
    if (isAbsolute(name) || !isMarkdown(name)) {
      throw new PersonaFault("broken", {
        ...place,
        message: "an include is not a relative path to a .md file",
        hint,
      });
    }
    const real = attempt(() => folder.realPathOf(name));
    if (real instanceof Fault) {
      throw new PersonaFault("broken", { ...place, message: `an include ${real.message}`, hint });
    }
    if (seen.has(real)) {
      const message = "an include names a file that is in the text already, so it is not repeated";
      warnings.push(warning("front-matter", { ...place, message, hint: "remove it from the list" }));
      continue;
    }
    const included = orFault(() => readPersonaFile(folder, name, join(path, name)));
    if (included instanceof PersonaFault) throw new PersonaFault("broken", included.problem);
    seen.add(real);
    read.push(normalize(name));
    text = appendText(text, included, path);
  }
  return { ...own, text, read, warnings };
}

/** The `.md` files directly in the folder that are not part of the text. */
export function unreadMarkdown({ source, read }: PersonaContent): string[] {
  const used = new Set(read);
  return source.entries
    .map(({ name }) => name)
    .filter((name) => isMarkdown(name) && !used.has(name))
    .toSorted();
}
