import {
  attempt,
  type Diagnostic,
  Fault,
  fold,
  orNull,
  type Problem,
  warning,
} from "@po-profiles/profile-diagnostics";
import {
  isMapping,
  type Locate,
  parseHeader,
  schemaProblems,
  splitFrontMatter,
} from "@po-profiles/profile-formats";
import { type FrontMatter, isFrontMatter } from "../generated/front-matter.js";

export interface ProfileText {
  /** Our keys. It is empty where the file has no front matter. */
  readonly header: FrontMatter;
  /** The other keys, and `tools`. */
  readonly meta: Readonly<Record<string, unknown>>;
  readonly locate: Locate;
  /** The text without a recognised block; otherwise all of it, unchanged. */
  readonly body: string;
  readonly warnings: readonly Diagnostic[];
  /** Why a block that looks like front matter stays in the text. */
  readonly keptInText?: Problem;
}

const TELLING_KEYS = ["name", "icon", "voice", "modelProfile", "prefill", "include", "extends", "tools"];
const OWN_KEYS = [...TELLING_KEYS, "description"];
const KEY_BY_STEM = new Map(OWN_KEYS.map((key) => [stemOf(key), key]));

// Something like a fence, perhaps after a merge conflict's mark, then something like a key. A rule and prose are neither.
const MEANT_AS_FRONT_MATTER =
  /^\s*(?:<{7} .*[\r\n]+)?(?:[-\u2013\u2014]{3,}|[\u2013\u2014]-?)[^\S\r\n]*(?:\w+[^\S\r\n]*)?[\r\n]\s*(?:#.*[\r\n]\s*){0,50}(?:\{\s*)?["']?[^\s"':\uff1a#*]+["']?[^\S\r\n]*[:\uff1a]/;
// A comment is written "# like this". Without the space it is more likely "bug #42".
const CUT_AT_HASH = /^(name|description)[ \t]*:[ \t]+[^"'|>#\s].*?[ \t]#[^\s#]/m;

/** Reads the front matter of `profile.md`. Throws `Fault` for a block that is past a limit, or an unusable `extends`. */
export function parseFrontMatter(text: string, file: string): ProfileText {
  const block = splitFrontMatter(text);
  if (!block) {
    const hint = 'make the very first line "---", and end the block with another such line';
    return asProse(text, file, { line: 1, message: "it is not fenced on the first line and closed", hint });
  }
  const parsed = attempt(() => parseHeader(block.header, file));
  if (parsed instanceof Fault) {
    if (parsed.reason === "too-large" && looksLikeFrontMatter(text)) throw parsed;
    return asProse(text, file, parsed, block.header);
  }
  const { value, locate } = parsed;
  if (!TELLING_KEYS.some((key) => Object.hasOwn(value, key))) {
    const hint = 'add a line such as "name: Ada", with the key in lower case';
    return asProse(text, file, {
      line: 1,
      message: "it has no name, nor another key that makes it front matter",
      hint,
    });
  }
  const others = Object.keys(value).filter((key) => key === "tools" || !OWN_KEYS.includes(key));
  const problems = [
    ...misspeltKeys(others, locate),
    ...unheededLimit(value, locate),
    ...cutAtHash(block.header, locate),
    ...dropUnusableFields(value, locate),
  ];
  return {
    header: value,
    meta: Object.fromEntries(others.map((key) => [key, value[key]])),
    locate: locateLater(block.header, file),
    body: block.body,
    warnings: problems.map((problem) => warning("front-matter", problem)),
  };
}

/** The block stays in the text. The keys that restrict a persona still count, or a slip in another line would lift them. */
function asProse(text: string, file: string, cause: Problem, fenced?: string): ProfileText {
  const prose = { header: {}, meta: {}, locate: () => ({ file }), body: text, warnings: [] };
  if (!looksLikeFrontMatter(text)) return prose;
  const message = `the opening block is not front matter, so it stays in the persona text: ${cause.message}`;
  const keptInText = { ...cause, file, message };
  const block = fenced ?? /^\s*\S.*(?:(?:\r\n?|\n).+)*/.exec(text.slice(0, 4096))?.[0] ?? "";
  const { tools, ...header } = Object.fromEntries(
    ["tools", "extends", "modelProfile"].flatMap((key) => entryOnItsOwn(block, key, file)),
  );
  dropUnusableFields(header, prose.locate);
  return {
    ...prose,
    header,
    meta: tools === undefined ? {} : { tools },
    warnings: [warning("front-matter", keptInText)],
    keptInText,
  };
}

/** Reads the lines of one key, whatever the rest of the block is. */
function entryOnItsOwn(block: string, key: string, file: string): [string, unknown][] {
  const lines = new RegExp(String.raw`^${key}[ \t]*:.*(?:(?:\r\n?|\n)(?:[ \t]|- ).*)*`, "m").exec(block)?.[0];
  if (lines === undefined) return [];
  const asTyped = lines.replace(/^[^:]*:/, "").replaceAll(/[["'\]]/g, "");
  return [[key, orNull(() => parseHeader(lines, file).value[key]) ?? asTyped.trim()]];
}

/** Warns of a header in `SOUL.md` or `AGENTS.md`, which are always prose. */
export function strayHeader(text: string, file: string): Diagnostic[] {
  if (!/^(?:name|description|tools)[ \t]*:/m.test(splitFrontMatter(text)?.header ?? "")) return [];
  const message =
    "the header is sent to the model as text, and sets nothing: only profile.md has front matter";
  const hint = "move the header to a profile.md, or declare the folder above as a collection";
  return [warning("front-matter", { file, line: 1, message, hint })];
}

/** Parses again if a place is asked for. That is rare, and a list then keeps no syntax tree alive. */
function locateLater(header: string, file: string): Locate {
  let locate: Locate | undefined;
  return (path, part) => (locate ??= parseHeader(header, file).locate)(path, part);
}

function looksLikeFrontMatter(text: string): boolean {
  const start = text.slice(0, 4096);
  return MEANT_AS_FRONT_MATTER.test(start) || /^---[a-z]+\s/.test(start);
}

function stemOf(key: string): string {
  return fold(key).replace(/s$/, "");
}

function unheededLimit(header: Record<string, unknown>, locate: Locate): Problem[] {
  if (header["disallowedTools"] === undefined || header["tools"] !== undefined) return [];
  const message = "disallowedTools sets no limit in profile.md";
  return [{ ...locate(["disallowedTools"], "key"), message, hint: "list what it may use under tools" }];
}

/** Other tools' keys go to `meta` in silence, but `model_profile` or `Extend` was meant for us. */
function misspeltKeys(others: readonly string[], locate: Locate): Problem[] {
  return others.flatMap((key) => {
    const meant = KEY_BY_STEM.get(stemOf(key));
    if (meant === undefined || meant === key) return [];
    return {
      ...locate([key], "key"),
      message: `the key "${key}" is ignored`,
      hint: `did you mean "${meant}"?`,
    };
  });
}

function cutAtHash(header: string, locate: Locate): Problem[] {
  const key = header.includes("#") ? CUT_AT_HASH.exec(header)?.[1] : undefined;
  if (key === undefined) return [];
  return [
    {
      ...locate([key]),
      message: `${key} is cut at " #", which starts a comment`,
      hint: "put the value in quotes",
    },
  ];
}

function dropUnusableFields(header: Record<string, unknown>, locate: Locate): Problem[] {
  if (isFrontMatter(header)) return [];
  const problems = schemaProblems(isFrontMatter, locate, "the front matter");
  const parent = problems.find(({ path }) => path[0] === "extends");
  // Without its parent it would lose that one's limits.
  if (parent) throw new Fault("invalid", { ...parent, hint: "name one persona, as in extends: base" });
  const { voice } = header;
  for (const { path } of problems) {
    const [key = "", inner] = path;
    if (key === "voice" && inner !== undefined && isMapping(voice)) delete voice[inner];
    else delete header[key];
  }
  // Only so many problems are worded. Whatever is still unusable goes without a word of its own.
  for (const key of OWN_KEYS) if (!isFrontMatter({ [key]: header[key] })) delete header[key];
  return problems.map((problem) => ({ ...problem, message: `${problem.message}, so it is ignored` }));
}
