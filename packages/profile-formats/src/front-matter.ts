import { Fault } from "@po-profiles/profile-diagnostics";
import { type Located, parseYaml } from "./yaml/parse-yaml.ts";
import { isMapping } from "./schema-problems.ts";

export const MAX_HEADER_BYTES = 64 * 1024;

export interface FencedBlock {
  /** What stands between the fences. It starts on line 2. */
  readonly header: string;
  readonly body: string;
}

const OPENING_FENCE = /^---[ \t]*(?:\r\n?|\n)/;
const CLOSING_FENCE = /[\r\n]---[ \t]*(?:\r\n?|\n|$)/g;

/** Cuts off a block that is fenced on the very first line and closed. Only a whole line is a fence. */
export function splitFrontMatter(text: string): FencedBlock | null {
  const start = OPENING_FENCE.exec(text)?.[0].length;
  if (start === undefined) return null;
  CLOSING_FENCE.lastIndex = start - 1;
  const closing = CLOSING_FENCE.exec(text);
  if (!closing) return null;
  return {
    header: text.slice(start, closing.index + 1),
    body: text.slice(closing.index + closing[0].length),
  };
}

/** The keys of a file's opening block. Throws a `Fault`: `invalid`, or `too-large` past a limit. */
export function parseHeader(header: string, file: string): Located<Record<string, unknown>> {
  if (Buffer.byteLength(header) > MAX_HEADER_BYTES) {
    const message = "the front matter is larger than the limit of 64 KiB";
    throw new Fault("too-large", { file, line: 1, message, hint: "move the long part below the block" });
  }
  const { value, locate } = parseYaml(header, file, { firstLine: 2 });
  if (isMapping(value)) return { value, locate };
  const hint = 'write each line as "key: value", with a space after the colon';
  throw new Fault("invalid", { file, line: 2, message: "the front matter is not a YAML mapping", hint });
}
