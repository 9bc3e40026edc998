import { parse } from "node:path";
import { isMapping, parseYaml, type Problem } from "@po-profiles/profile-diagnostics";
import { MOST_HEADER_BYTES, splitFrontMatter } from "@po-profiles/persona-identity";

/** A single-file agent, as Claude Code and opencode keep them. */
export interface AgentFile {
  readonly name: string;
  readonly description: string | null;
  readonly body: string;
  /** The header's other keys, which mean nothing to a persona. */
  readonly leftKeys: readonly string[];
}

// An unquoted description may hold lines such as "user: …", so only one of these tools' own keys ends it.
const NEXT_KEY =
  /^(?:name|tools|disallowedTools|allowed-tools|model|color|mode|temperature|top_p|permission|permissionMode|skills|hooks|mcpServers|memory|maxTurns|steps|maxSteps|effort|background|isolation|hidden|disable|category|tags|version|author)[ \t]*:/m;

export function parseAgentFile(text: string, file: string): AgentFile | Problem {
  const block = splitFrontMatter(text);
  const noHeader = {
    file,
    message: "it has no header with a name or a description",
    hint: 'open it with a "---" block that has them',
  };
  if (!block) return noHeader;
  if (Buffer.byteLength(block.header) > MOST_HEADER_BYTES)
    return { file, message: "its header is larger than the limit of 64 KiB", hint: "shorten it" };

  const strict = parseYaml(block.header, file, 2);
  const parsed = "problem" in strict ? parseYaml(withQuotedDescription(block.header), file, 2) : strict;
  if ("problem" in parsed) return "problem" in strict ? strict.problem : parsed.problem;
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

/** Many real headers are not YAML, always because of colons in an unquoted description. Quoting it mends them. */
function withQuotedDescription(header: string): string {
  const key = /^description[ \t]*:/m.exec(header);
  if (!key) return header;
  const start = key.index + key[0].length;
  const secondLine = header.indexOf("\n", start) + 1;
  const next = header.slice(secondLine).search(NEXT_KEY);
  const end = next === -1 ? header.length : secondLine + next;
  const description = header.slice(start, end).replaceAll("\r\n", "\n");
  return `${header.slice(0, start)} ${JSON.stringify(description)}\n${header.slice(end)}`;
}
