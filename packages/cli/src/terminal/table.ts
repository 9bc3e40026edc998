import { escapeLine } from "@po-profiles/profile-diagnostics";
import stringWidth from "string-width";
import { paint, type Style } from "./style.ts";

export type Cell = string | readonly [text: string, style: Style | undefined];

// One very long cell sticks out of its column, instead of pushing every row off the screen.
const MAX_COLUMN_WIDTH = 48;

/** Escapes the cells and lines them up by their width on screen, which for CJK and emoji is not their length. */
export function table(rows: readonly (readonly Cell[])[], indent = ""): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((cell, column) => {
      const [raw, style] = typeof cell === "string" ? [cell] : cell;
      const text = escapeLine(raw);
      const width = column === row.length - 1 ? 0 : stringWidth(text);
      widths[column] = Math.max(widths[column] ?? 0, Math.min(width, MAX_COLUMN_WIDTH));
      return { text: paint(style, text), width };
    }),
  );
  return measured.map((row) => {
    const padded = row.map(({ text, width }, column) =>
      widths[column] || text ? text + " ".repeat(Math.max(0, (widths[column] ?? 0) - width) + 2) : "",
    );
    return (indent + padded.join("")).trimEnd();
  });
}

/** The start of a text that may be long or have several lines, for one cell. */
export function summary(text: string | null | undefined): string {
  const characters = Array.from((text ?? "").slice(0, 400).replaceAll(/[ \t\r\n]+/g, " "));
  return characters.length > 72 ? `${characters.slice(0, 71).join("")}…` : characters.join("");
}

/** Labels and values, one pair a line. A pair with no value is left out. */
export function fields(
  pairs: readonly (readonly [label: string, value: string | null | undefined])[],
): string[] {
  return table(pairs.flatMap(([label, value]): Cell[][] => (value ? [[[label, "dim"], value]] : [])));
}
