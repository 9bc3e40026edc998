import { resolve } from "node:path";
import { splitFrontMatter } from "@po-profiles/persona-identity";
import { accessProblem, type Workspace } from "@po-profiles/profile-config";
import { AccessError, attempt, decodeText, readNamedFile } from "@po-profiles/profile-confinement";
import { failure, fold, isMapping, parseYaml, type Problem } from "@po-profiles/profile-diagnostics";
import type { Prompt } from "./request.ts";

const MOST_BYTES = 16 * 1024 * 1024;
const KEY = "default_profile";
const KEY_LINE = /^[ \t"']*default[_-]?profile["']?[ \t]*:/im;

/** A prompt from a text file, whose front matter may name a model profile. Throws `invalid-option`. */
export function readPromptFile({ disk, cwd }: Pick<Workspace, "disk" | "cwd">, path: string): Prompt {
  if (typeof path !== "string" || path === "") refuse({ message: "the prompt file must be a path" });
  const file = resolve(cwd, path);
  const bytes = attempt(() => readNamedFile(disk, file, MOST_BYTES));
  if (bytes instanceof AccessError) refuse(accessProblem("the prompt file", bytes, { file }));
  const text = decodeText(bytes, file);
  return typeof text === "string" ? parsePrompt(text, file) : refuse(text);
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
  const parsed = parseYaml(block.header, file, { firstLine: 2 });
  if ("problem" in parsed) return asProse(block.header, parsed.problem);
  const { value, locate } = parsed;
  if (!isMapping(value)) {
    const hint = `write "${KEY}: ID", with a space after the colon`;
    return asProse(block.header, { file, line: 2, message: "the front matter is not a YAML mapping", hint });
  }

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
