import {
  attempt,
  type Diagnostic,
  Fault,
  fold,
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
import { PersonaFault } from "./persona-fault.ts";

export interface ProfileText {
  /** Empty where the file has no identity block. */
  readonly header: FrontMatter;
  readonly locate: Locate;
  /** The text without a recognised block; otherwise all of it, unchanged. */
  readonly body: string;
  readonly warnings: readonly Diagnostic[];
}

const IDENTITY_KEYS = ["name", "icon", "voice", "modelProfile", "prefill", "include", "extends", "tools"];
const OWN_KEYS = [...IDENTITY_KEYS, "description"];
const KEY_BY_FOLDED = new Map(OWN_KEYS.map((key) => [fold(key), key]));

// Something like a fence, then something like a key. A horizontal rule followed by prose is neither.
const MEANT_AS_FRONT_MATTER =
  /^\s*(?:[-\u2013\u2014]{3,}|[\u2013\u2014]-?)[^\S\r\n]*(?:\w+[^\S\r\n]*)?[\r\n]\s*(?:#.*[\r\n]\s*){0,50}(?:\{\s*)?["']?[^\s"':\uff1a#*]+["']?[^\S\r\n]*[:\uff1a]/;

/** Reads the identity block of `profile.md`. Throws `PersonaFault` for one that is past a limit. */
export function parseFrontMatter(text: string, file: string): ProfileText {
  const asProse = (problem: Problem): ProfileText => ({
    header: {},
    locate: () => ({ file }),
    body: text,
    warnings: looksLikeFrontMatter(text) ? [keptInText(problem)] : [],
  });
  const pastLimit = (problem: Problem): ProfileText => {
    if (looksLikeFrontMatter(text)) throw new PersonaFault("broken", problem);
    return asProse(problem);
  };

  const block = splitFrontMatter(text);
  if (!block) {
    const hint = 'make the very first line "---", and end the block with another such line';
    return asProse({ file, line: 1, message: "it is not fenced on the first line and closed", hint });
  }
  const parsed = attempt(() => parseHeader(block.header, file));
  if (parsed instanceof Fault) return parsed.reason === "too-large" ? pastLimit(parsed) : asProse(parsed);
  const { value, locate } = parsed;
  if (!IDENTITY_KEYS.some((key) => Object.hasOwn(value, key))) {
    const hint = 'add a line such as "name: Ada", with the key in lower case';
    return asProse({ file, line: 1, message: "it has no name, icon or voice", hint });
  }
  const problems = [...misspeltKeys(value, locate), ...dropUnusableFields(value, locate)];
  return {
    header: value,
    locate: locateLater(block.header, file),
    body: block.body,
    warnings: problems.map((problem) => warning("front-matter", problem)),
  };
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

function keptInText(problem: Problem): Diagnostic {
  const message = `the opening block is not identity, so it stays in the persona text: ${problem.message}`;
  return warning("front-matter", { ...problem, message });
}

/** Other tools' keys are ignored in silence, but `model_profile` or `Extends` was meant for us. */
function misspeltKeys(header: Record<string, unknown>, locate: Locate): Problem[] {
  return Object.keys(header).flatMap((key) => {
    const meant = OWN_KEYS.includes(key) ? undefined : KEY_BY_FOLDED.get(fold(key));
    if (meant === undefined) return [];
    return {
      ...locate([key], "key"),
      message: `the key "${key}" is ignored`,
      hint: `did you mean "${meant}"?`,
    };
  });
}

function dropUnusableFields(header: Record<string, unknown>, locate: Locate): Problem[] {
  if (isFrontMatter(header)) return [];
  const problems = schemaProblems(isFrontMatter, locate, "the front matter");
  const { voice } = header;
  for (const { path } of problems) {
    const [key = "", inner] = path;
    if (key === "voice" && inner !== undefined && isMapping(voice)) delete voice[inner];
    else delete header[key];
  }
  const dropped = problems.map((problem) => ({
    ...problem,
    message: `${problem.message}, so it is ignored`,
  }));
  // One pass words a bounded number of problems. Whatever is still unusable goes without a word of its own.
  for (const key of OWN_KEYS) if (!isFrontMatter({ [key]: header[key] })) delete header[key];
  return dropped;
}
