import { posix } from "node:path";
import {
  ALL_TOOLS,
  type Allows,
  cleanText,
  iconFromFile,
  isHostsOwn,
  isMarkdown,
  joinTexts,
  MAX_PERSONA_FILE_BYTES,
  narrow,
  parseFrontMatter,
  type PersonaContent,
  PROFILE_FILE,
} from "@po-profiles/persona-identity";
import type { Keep } from "@po-profiles/profile-config";
import { attemptRead, concerning, Fault, type Problem } from "@po-profiles/profile-diagnostics";
import { type AgentFile, parseAgentFile, type Verdict, verdictOn } from "./agent-file.ts";
import { limitsIn, namesIn } from "./agent-limits.ts";
import { type Candidate, type CollectionFiles, pathIn } from "./lay-out.ts";

/** A persona of another tool. Its `extends` names one of the same collection. */
export interface Agent extends PersonaContent {
  /** The text as it is written, where it comes from one file. */
  readonly body: string;
  /** It has a `profile.md`, whose keys are ours. */
  readonly isOurs: boolean;
  /** The keys of its headers, as they are written. */
  readonly keys: Readonly<Record<string, unknown>>;
}

// A collection sets no model profile or example, so these are not passed on as other tools' keys either.
const OWN_KEYS = /^(?:name|description|icon|voice|extends|include|modelProfile|prefill)$/i;

/** Reads the files of one collection, each of them once. */
export class AgentReader {
  readonly #files: CollectionFiles;
  readonly #include: readonly string[];
  readonly #keep: Keep;
  readonly #parsed = new Map<string, AgentFile | Fault>();
  #paths: ReadonlySet<string> | undefined;

  constructor(files: CollectionFiles, include: readonly string[], keep: Keep) {
    this.#files = files;
    this.#include = include;
    this.#keep = keep;
  }

  verdictOn(path: string): Verdict {
    return this.#files.verdictOn(path) ?? verdictOn(this.#parse(path));
  }

  /** Throws `Fault`. */
  read({ path, files, kind }: Candidate): Agent {
    const file = this.#files.locate(kind === "file" ? path : files[0]);
    const isOurs = kind === "folder" && posix.basename(files[0]).toLowerCase() === PROFILE_FILE;
    const parts = files.map((part) => this.#need(part));
    const keys = Object.fromEntries(parts.toReversed().flatMap(({ header }) => Object.entries(header ?? {})));
    const allows = parts.map(({ header }, index) => limitsOf(header, isOurs && index === 0)).reduce(narrow);
    // Only profile.md is in our own format. JSON is YAML, so its keys are checked as any front matter's are.
    const own = parseFrontMatter(
      isOurs ? `---\n${JSON.stringify(parts[0]?.header ?? {})}\n---\n` : "",
      file,
    ).header;

    const included = kind === "file" ? [] : this.#included(path, [own.include ?? []].flat(), file);
    const read = [...new Set([...files, ...included])];
    const bodies = read.map((part) => this.#need(part).body);
    const text = joinTexts(bodies.map(cleanText), file);
    if (!text && own.extends === undefined)
      throw new Fault("invalid", {
        file,
        message: "the persona has no text",
        hint: "write its instructions there",
        detail: "empty",
      });

    const { icon: iconName } = own;
    const readIcon = (limit: number): Uint8Array =>
      this.#files.read(pathIn(path, posix.normalize(iconName ?? "")), limit);
    const icon = iconName === undefined ? null : iconFromFile(iconName, readIcon, () => ({ file }));
    return {
      header: {
        name: parts.find(({ name }) => name)?.name,
        description: parts.find(({ description }) => description)?.description,
        voice: own.voice,
        extends: own.extends,
      },
      locate: () => ({ file }),
      text,
      body: bodies.length === 1 ? bodies.join("") : `${text}\n`,
      icon: icon?.icon ?? null,
      allows,
      isOurs,
      keys,
      meta: Object.fromEntries(Object.entries(keys).filter(([key]) => !OWN_KEYS.test(key))),
      warnings: icon?.warnings ?? [],
    };
  }

  /** What a folder's own `include` names must be there. What the collection's names may be. */
  #included(folder: string, own: readonly string[], file: string): string[] {
    const isPresent = (path: string): boolean => (this.#paths ??= new Set(this.#files.paths)).has(path);
    const required = own.map((name) => pathIn(folder, posix.normalize(name)));
    if (required.every((path) => isMarkdown(path) && isPresent(path)))
      return [...required, ...this.#include.map((name) => pathIn(folder, name)).filter(isPresent)];
    const message = "an include is no .md file in the persona's folder";
    throw new Fault("invalid", { file, message, hint: "correct its name, with its exact letter case" });
  }

  #need(path: string): AgentFile {
    const parsed = this.#parse(path);
    if (parsed instanceof Fault) throw parsed;
    return parsed;
  }

  #parse(path: string): AgentFile | Fault {
    const parsed = this.#parsed.get(path) ?? attemptRead(() => this.#parseAnew(path));
    this.#parsed.set(path, parsed);
    return parsed;
  }

  #parseAnew(path: string): AgentFile {
    const file = this.#files.locate(path);
    const bytes = concerning("the file", { file }, () => this.#files.read(path, MAX_PERSONA_FILE_BYTES));
    const doubt = (): Problem | undefined =>
      bytes.length === 0 ? { file, message: "the file is empty" } : undefined;
    return this.#keep(`agent ${file}`, () => parseAgentFile(bytes, path, file), doubt);
  }
}

/** In a `profile.md`, a `tools` that names none that we know is a host's own. */
function limitsOf(header: AgentFile["header"], isOurs: boolean): Allows {
  if (!header) return ALL_TOOLS;
  return limitsIn(isOurs && isHostsOwn(namesIn(header["tools"]) ?? []) ? { ...header, tools: null } : header);
}
