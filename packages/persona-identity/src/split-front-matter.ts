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
