import { Fault, type FaultReason } from "@po-profiles/profile-diagnostics";
import type { ErrorCode } from "yaml";

/** Stops a parse. Until `parseYaml` places the fault, its `column` is the offset in the whole text. */
export function yamlFault(
  offset: number,
  message: string,
  hint: string,
  reason: FaultReason = "invalid",
): Fault {
  return new Fault(reason, { column: offset, message, hint });
}

const QUOTE = "put the value in quotes";
const INDENT = "indent the keys of one mapping alike, with spaces, and close each bracket and quote";

// The parser's own messages can repeat the source, so each code is worded here.
const WORDING: Partial<Record<ErrorCode, readonly [cause: string, hint: string]>> = {
  BAD_ALIAS: ['a value starts with "*" or "&"', QUOTE],
  BAD_DQ_ESCAPE: ["a backslash in double quotes starts an unknown escape", "use single quotes"],
  BAD_INDENT: ["a line is indented wrongly", INDENT],
  BAD_SCALAR_START: ["a value starts with a reserved character", QUOTE],
  BLOCK_AS_IMPLICIT_KEY: ['a value holds ": ", or the next line is indented too far', QUOTE],
  MISSING_CHAR: [
    "a colon, comma, space or closing quote is missing",
    'write "key: value" and close each quote',
  ],
  MULTILINE_IMPLICIT_KEY: [
    "a key runs over several lines",
    'write "key: value", with a space after the colon',
  ],
  MULTIPLE_DOCS: ["the file holds several documents", 'remove the "---" line and keep one document'],
  NON_STRING_KEY: ["a key is not plain text", "put the key, or a value that starts with a brace, in quotes"],
  TAB_AS_INDENT: ["a line is indented with a tab", "indent with spaces"],
  TAG_RESOLVE_FAILED: ['a value starts with "!", which makes it a tag', QUOTE],
};

export function syntaxFault(offset: number, code: ErrorCode): Fault {
  const [cause, hint] = WORDING[code] ?? ["unexpected text", INDENT];
  return yamlFault(offset, `invalid YAML: ${cause}`, hint);
}

export function limitFault(offset: number, limit: string): Fault {
  return yamlFault(
    offset,
    `the YAML is past the limit of ${limit}`,
    "make it smaller or flatter",
    "too-large",
  );
}

export const MAX_DEPTH = 32;

export function depthFault(offset: number): Fault {
  return limitFault(offset, `${MAX_DEPTH} levels of nesting`);
}
