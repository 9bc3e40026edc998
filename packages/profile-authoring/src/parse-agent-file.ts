import { parse } from "node:path";
import { attempt, Fault, type Problem } from "@po-profiles/profile-diagnostics";
import { isMapping, MAX_HEADER_BYTES, parseYaml, splitFrontMatter } from "@po-profiles/profile-formats";

/** A single-file agent, as Claude Code and opencode keep them. */
export interface AgentFile {
  readonly name: string;
  readonly description: string | null;
  readonly body: string;
  /** The header's other keys, which mean nothing to a persona. */
  readonly leftKeys: readonly string[];
}

// An unquoted description holds examples, whose speakers look like keys and are none.
const EXAMPLE_OR_KEY =
  /<example>(?:(?!<\/?example>)[^])*<\/example>|^(?!(?:user|assistant|agent|human|context|commentary):)(?<key>[a-z][\w-]*:\s)/gm;
const AGENT_KEY = /^(?:name|tools|model|color|mode|permission):/;
// YAML would drop the rest of "Fixes bug #12" as a comment.
const CUT_BY_HASH = /^description:[ \t]+[^"'|>\s](?:.|\r?\n(?=[ \t]))*?[ \t]#/m;
const MAX_TRIES = 20;

export function parseAgentFile(text: string, file: string): AgentFile | Problem {
  const block = splitFrontMatter(text);
  const noHeader = {
    file,
    message: "it has no header with a name or a description",
    hint: 'open it with a "---" block that has them',
  };
  if (!block) return noHeader;
  if (Buffer.byteLength(block.header) > MAX_HEADER_BYTES)
    return { file, message: "its header is larger than the limit of 64 KiB", hint: "shorten it" };

  const strict = attempt(() => parseYaml(block.header, file, { firstLine: 2 }));
  const needsQuotes = strict instanceof Fault || CUT_BY_HASH.test(block.header);
  const parsed = (needsQuotes && withQuotedDescription(block.header, file)) || strict;
  if (parsed instanceof Fault) return parsed;
  if (!isMapping(parsed.value)) return noHeader;

  const { name, description, ...rest } = parsed.value;
  if (!isText(name) && !isText(description)) return noHeader;
  if (block.body.trim() === "")
    return { file, message: "it has no text below its header", hint: "write the agent's instructions there" };
  return {
    // opencode names an agent after its file.
    name: isText(name) ? name.trim() : parse(file).name,
    description: isText(description) ? description.trim() : null,
    body: block.body,
    leftKeys: [
      ...Object.keys(rest),
      ...Object.entries({ name, description }).flatMap(([key, value]) =>
        value === undefined || isText(value) ? [] : key,
      ),
    ],
  };
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

/**
 * Many real headers are not YAML, always because of colons in an unquoted description. Quoting it mends them.
 * It ends at the first line that looks like a key and from which the rest of the header parses.
 */
function withQuotedDescription(
  header: string,
  file: string,
): ReturnType<typeof parseYaml> | Fault | undefined {
  const key = /^description[ \t]*:/m.exec(header);
  if (!key) return undefined;
  const start = key.index + key[0].length;
  const keys = [...header.matchAll(EXAMPLE_OR_KEY)].filter(
    ({ index, groups }) => groups?.["key"] && index > start,
  );
  for (const end of [...keys.map(({ index }) => index), header.length].slice(0, MAX_TRIES)) {
    const description = header.slice(start, end).replaceAll("\r\n", "\n");
    // The line ends stay, so that a fault further down keeps its line number.
    const quoted = `${JSON.stringify(description)}${description.replaceAll(/[^\n]/g, "")}`;
    const parsed = attempt(() =>
      parseYaml(`${header.slice(0, start)} ${quoted}${header.slice(end)}`, file, {
        firstLine: 2,
      }),
    );
    // A fault in one of these tools' own keys is not the description's to swallow.
    if ("value" in parsed || AGENT_KEY.test(header.slice(end))) return parsed;
  }
  return undefined;
}
