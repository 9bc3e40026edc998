import { Fault, orNull } from "@po-profiles/profile-diagnostics";
import { decodeText, splitFrontMatter } from "@po-profiles/profile-formats";
import { parse as parseToml, TomlError } from "smol-toml";
import { parseAgentHeader } from "./agent-header.ts";

/** One Markdown or TOML file of another tool. */
export interface AgentFile {
  /** Null where it has none. */
  readonly header: Readonly<Record<string, unknown>> | null;
  readonly name: string | undefined;
  readonly description: string | undefined;
  /** All that is not the header, unchanged. */
  readonly body: string;
}

/**
 * What a file is, in one word. `agent` has a name or a description, and text. `empty` lacks the text, `unnamed`
 * has only other keys, `plain` has no header, and `blank` has nothing. `link` is one that is not followed.
 */
export const VERDICTS = [
  "agent",
  "empty",
  "unnamed",
  "plain",
  "blank",
  "bad-header",
  "unreadable",
  "link",
] as const;
export type Verdict = (typeof VERDICTS)[number];

const CODEX_TEXT = "developer_instructions";
const AGENT_KEY = /^[ \t{"']*(?:name|description|tools|disallowedTools|permission|readonly)["' \t]*[:=：]/im;
// A fence that is not closed, or that an editor has made into a dash, and the lines right below it.
const LOOSE_BLOCK = /^(?:[-\u2013\u2014]{3,}|[\u2013\u2014]-?|\+\+\+)[^\S\r\n]*\w*(?:(?:\r\n?|\n).+)+/;

function isToml(path: string): boolean {
  return /\.toml$/i.test(path);
}

export function isAgentFileName(path: string): boolean {
  return /\.(?:md|toml)$/i.test(path);
}

/** `path` tells the format, and `file` is what messages call it. Throws `Fault`. */
export function parseAgentFile(bytes: Uint8Array, path: string, file: string): AgentFile {
  const text = decodeText(bytes, file);
  const { header, body } = isToml(path) ? splitToml(text, file) : splitMarkdown(text, file);
  return { header, name: textAt(header, "name"), description: textAt(header, "description"), body };
}

export function verdictOn(parsed: AgentFile | Fault): Verdict {
  if (parsed instanceof Fault) return brokenCause(parsed);
  const hasText = /\S/.test(parsed.body);
  if (!parsed.header) return hasText ? "plain" : "blank";
  if (parsed.name === undefined && parsed.description === undefined) return "unnamed";
  return hasText ? "agent" : "empty";
}

export function brokenCause({ reason, detail, line }: Fault): "empty" | "bad-header" | "link" | "unreadable" {
  if (detail === "empty") return "empty";
  if (line !== undefined) return "bad-header";
  return reason === "outside" ? "link" : "unreadable";
}

function splitMarkdown(text: string, file: string): Pick<AgentFile, "header" | "body"> {
  const start = text.trimStart();
  const block = splitFrontMatter(start);
  if (!block) {
    if (!AGENT_KEY.test(LOOSE_BLOCK.exec(start.slice(0, 4096))?.[0] ?? ""))
      return { header: null, body: text };
    const hint = 'put a line "---" above it, and another below it';
    throw new Fault("invalid", { file, line: 1, message: "the header is not fenced and closed", hint });
  }
  // Without a key that agents use, a block that does not parse is prose between two rules.
  const parse = (): AgentFile["header"] => parseAgentHeader(block.header, file);
  const header = AGENT_KEY.test(block.header) ? parse() : orNull(parse);
  return { header, body: header ? block.body : text };
}

function splitToml(text: string, file: string): Pick<AgentFile, "header" | "body"> {
  if (!text.includes(CODEX_TEXT)) return { header: null, body: "" };
  try {
    const { [CODEX_TEXT]: body, ...keys } = parseToml(text.replaceAll(/\r\n?/g, "\n"));
    if (typeof body !== "string") return { header: null, body: "" };
    // Through JSON, so that a date becomes plain data.
    return { header: JSON.parse(JSON.stringify(keys)) as AgentFile["header"], body };
  } catch (thrown) {
    if (!(thrown instanceof TomlError)) throw thrown;
    // The rest of its message quotes the file.
    const cause = thrown.message.split("\n", 1).join("").replace("Invalid TOML document: ", "");
    const { line, column } = thrown;
    throw new Fault("invalid", {
      file,
      line,
      column,
      message: `the file is not valid TOML: ${cause}`,
      hint: "correct that line; pasted text may have a code fence or a no-break space in it",
    });
  }
}

function textAt(header: AgentFile["header"], key: string): string | undefined {
  const value = Object.entries(header ?? {}).find(([written]) => written.toLowerCase() === key)?.[1];
  return typeof value === "string" || typeof value === "number"
    ? String(value).trim() || undefined
    : undefined;
}
