import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { parseHeader } from "@po-profiles/profile-formats";
import { isLimitKey } from "./agent-limits.ts";

type Header = Record<string, unknown>;

// An unquoted description holds examples, whose speakers look like keys and are none.
const EXAMPLE_OR_KEY =
  /<example>(?:(?!<\/?example>)[^])*<\/example>|^(?!(?:user|assistant|agent|human|context|commentary):)(?<key>[a-z][\w-]*):\s/gim;
const AGENT_KEYS = new Set(["name", "model", "color", "mode"]);
// YAML would drop the rest of "Fixes bug #12" as a comment.
const CUT_BY_HASH = /^description:[ \t]+[^"'|>\s](?:.|\n(?=[ \t]))*?[ \t]#/m;
const BARE_STAR = /^(tools:[ \t]*)(\*|\[[ \t]*\*[ \t]*\])(?=[ \t]*(?:#.*)?$)/m;
const MAX_TRIES = 20;

/**
 * The keys of another tool's header. Many real ones are not YAML, because of `tools: *` or of colons in the
 * description. Their own tools read them, so we put in the quotes that they lack. Throws `Fault`.
 */
export function parseAgentHeader(written: string, file: string): Header {
  // Indented with no-break spaces, as a web page gives them, a limit would be some other key.
  const header = written.replaceAll(/\r\n?/g, "\n").replaceAll("\u00a0", " ").replace(BARE_STAR, '$1"*"');
  const strict = attempt(() => parseHeader(header, file).value);
  const needsQuotes = strict instanceof Fault ? strict.reason === "invalid" : CUT_BY_HASH.test(header);
  const parsed = (needsQuotes && withQuotedDescription(header, file)) || strict;
  if (parsed instanceof Fault) throw parsed;
  return parsed;
}

/** The description ends at the first line that looks like a key, and from which the rest of the header parses. */
function withQuotedDescription(header: string, file: string): Header | Fault | undefined {
  const opening = /^description[ \t]*:/m.exec(header);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const ends = [...header.matchAll(EXAMPLE_OR_KEY)].flatMap(({ index, groups }) =>
    groups?.["key"] && index > start ? { end: index, key: groups["key"] } : [],
  );
  for (const { end, key } of [...ends, { end: header.length, key: "" }].slice(0, MAX_TRIES)) {
    const description = header.slice(start, end);
    // A limit that is indented or lacks its space would be swallowed, and so lifted.
    if (/\n[ \t]*(?:tools|disallowedTools|permission|readonly)[ \t]*[:=]/.test(description)) return undefined;
    // The line ends stay, so that a fault further down keeps its line number.
    const quoted = `${JSON.stringify(description)}${description.replaceAll(/[^\n]/g, "")}`;
    const parsed = attempt(
      () => parseHeader(`${header.slice(0, start)} ${quoted}${header.slice(end)}`, file).value,
    );
    // A fault in one of these tools' own keys is not the description's to swallow.
    if (!(parsed instanceof Fault) || AGENT_KEYS.has(key) || isLimitKey(key)) return parsed;
  }
  return undefined;
}
