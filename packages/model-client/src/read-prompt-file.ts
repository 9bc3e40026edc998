import { resolve } from "node:path";
import { type Workspace } from "@po-profiles/profile-config";
import { readTextFile } from "@po-profiles/profile-confinement";
import { attempt, failAs, failure, Fault, fold, type Problem } from "@po-profiles/profile-diagnostics";
import { parseHeader, splitFrontMatter } from "@po-profiles/profile-formats";
import type { Prompt } from "./request.ts";

const MAX_BYTES = 16 * 1024 * 1024;
const KEY = "default_profile";
const KEY_LINE = /^[ \t"']*default[_-]?profile["']?[ \t]*:/im;

/** A prompt from a text file, whose front matter may name a model profile. Throws `invalid-option`. */
export function readPromptFile({ disk, cwd }: Pick<Workspace, "disk" | "cwd">, path: string): Prompt {
  if (typeof path !== "string" || path === "") refuse({ message: "the prompt file must be a path" });
  const file = resolve(cwd, path);
  return parsePrompt(
    failAs("invalid-option", () => readTextFile(disk, file, MAX_BYTES, "the prompt file")),
    file,
  );
}

/** A block that is not a mapping is part of the prompt, unless it was plainly meant to name a model profile. */
function parsePrompt(text: string, file: string): Prompt {
  const asProse = (opening: string, problem: Problem): Prompt =>
    KEY_LINE.test(opening) ? refuse(problem) : { text };

  const block = splitFrontMatter(text);
  if (!block) {
    return asProse(/^\s*---.*(?:\r?\n.+)*/.exec(text.slice(0, 4096))?.[0] ?? "", {
      file,
      line: 1,
      message: "the front matter is not fenced on the first line and closed",
      hint: 'make the very first line "---", and end the block with another such line',
    });
  }
  const parsed = attempt(() => parseHeader(block.header, file));
  if (parsed instanceof Fault) return asProse(block.header, parsed);
  const { value, locate } = parsed;

  const misspelt = Object.keys(value).find((key) => key !== KEY && fold(key) === fold(KEY));
  if (misspelt !== undefined)
    refuse({ ...locate([misspelt], "key"), message: "the key is misspelt", hint: `did you mean "${KEY}"?` });
  if (!Object.hasOwn(value, KEY)) return { text: block.body };
  const [defaultProfile, defaultProfileAt] = [value[KEY], locate([KEY])];
  if (typeof defaultProfile !== "string" || defaultProfile === "") {
    const hint = "write the id, in quotes if it could be read as a number";
    refuse({ ...defaultProfileAt, message: `${KEY} must be a model profile's id`, hint });
  }
  return { text: block.body, defaultProfile, defaultProfileAt };
}

function refuse(problem: Problem): never {
  throw failure("invalid-option", problem);
}
