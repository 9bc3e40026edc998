import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import measure from "fast-string-truncated-width";
import { paint, type Style } from "./style.ts";

export type Cell = string | readonly [text: string, style: Style | undefined];

// One very long cell sticks out of its column, instead of pushing every row off the screen.
const MAX_COLUMN_WIDTH = 48;
const SUMMARY_WIDTH = 72;
const GAP = 2;
const ASCII = /^[ -~]*$/;

/** Undefined where the output is no terminal. */
export function screenWidth(): number | undefined {
  return (process.stdout.isTTY && process.stdout.columns) || undefined;
}

/**
 * Escapes the cells and lines them up by their width on screen, which for CJK and emoji is not their length.
 * What passes `maxWidth` is cut, but never a row's first cell, which the user may have to type.
 */
export function table(rows: readonly (readonly Cell[])[], indent = "", maxWidth = Infinity): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((cell, column) => {
      const [raw, style] = typeof cell === "string" ? [cell] : cell;
      const text = escapeLine(raw);
      const width = column === row.length - 1 ? 0 : widthOf(text);
      widths[column] = Math.max(widths[column] ?? 0, Math.min(width, MAX_COLUMN_WIDTH));
      return { text, style, width };
    }),
  );
  return measured.map((row) => {
    let [line, used] = [indent, indent.length];
    for (const [column, { text, style, width }] of row.entries()) {
      if ((!widths[column] && !text) || used >= maxWidth) continue;
      const room = Math.max(widths[column] ?? 0, width) + GAP;
      line += paint(style, column === 0 ? text : cut(text, maxWidth - used)) + " ".repeat(room - width);
      used += room;
    }
    return line.trimEnd();
  });
}

/** The start of a text that may be long or have several lines, for one cell. */
export function summary(text: string | null | undefined, maxWidth = SUMMARY_WIDTH): string {
  return cut((text ?? "").slice(0, maxWidth * 6).replaceAll(/[ \t\r\n]+/g, " "), maxWidth);
}

/** Labels and values, one pair a line. A pair with no value is left out. */
export function fields(
  pairs: readonly (readonly [label: string, value: string | null | undefined])[],
): string[] {
  return table(pairs.flatMap(([label, value]): Cell[][] => (value ? [[[label, "dim"], value]] : [])));
}

function widthOf(text: string): number {
  return ASCII.test(text) ? text.length : measure(text).width;
}

function cut(text: string, limit: number): string {
  if (text.length * 2 <= limit) return text;
  if (ASCII.test(text)) return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
  const { truncated, index } = measure(text, { limit, ellipsis: "…" });
  return truncated ? `${text.slice(0, index).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
