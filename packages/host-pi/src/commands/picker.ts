// A list that narrows as the user types. Pi's own `select` ignores typing, and importing Pi's components would
// load a second copy of Pi.
import type { MenuOption } from "@po-profiles/profile-authoring";
import { searcher } from "@po-profiles/profile-runtime/adapter";
import stringWidth from "string-width";
import type { PiComponent, PiKey, PiKeys, PiTheme } from "../pi-api.ts";

export interface PickerOption extends MenuOption {
  /** A last line for the preview, which a search does not cover. */
  readonly note?: string;
}

const ROWS = 10;
const PREVIEW_ROWS = 3;
const GRAPHEMES = new Intl.Segmenter();
const MOVES: readonly (readonly [PiKey, number])[] = [
  ["tui.select.up", -1],
  ["tui.select.down", 1],
  ["tui.select.pageUp", -ROWS],
  ["tui.select.pageDown", ROWS],
];
const DELETIONS: readonly (readonly [PiKey, (typed: string) => string])[] = [
  [
    "tui.editor.deleteCharBackward",
    (typed) => typed.slice(0, GRAPHEMES.segment(typed).containing(typed.length - 1)?.index),
  ],
  ["tui.editor.deleteWordBackward", (typed) => typed.slice(0, typed.trimEnd().lastIndexOf(" ") + 1)],
  ["tui.editor.deleteToLineStart", () => ""],
];

export function labelOf({ label, isCurrent }: MenuOption): string {
  return isCurrent ? `${label} [current]` : label;
}

export function openPicker(
  title: string,
  options: readonly PickerOption[],
  { theme, keys }: { readonly theme: PiTheme; readonly keys: PiKeys },
  done: (value: string | undefined) => void,
): PiComponent {
  const search = searcher(options, ({ label, hint }) => [label, hint]);
  const opening = Math.max(
    0,
    options.findIndex(({ isCurrent }) => isCurrent),
  );
  let [typed, matches, cursor] = ["", options, opening];

  function handleInput(data: string): void {
    const move = MOVES.find(([key]) => keys.matches(data, key))?.[1];
    const chosen = matches[cursor];
    if (keys.matches(data, "tui.select.cancel")) done(undefined);
    else if (keys.matches(data, "tui.select.confirm")) {
      if (chosen) done(chosen.value);
    } else if (move) cursor = Math.max(0, Math.min(cursor + move, matches.length - 1));
    else retype(DELETIONS.find(([key]) => keys.matches(data, key))?.[1](typed) ?? typed + textOf(data));
  }

  function retype(text: string): void {
    if (text === typed) return;
    typed = text;
    matches = search(typed);
    cursor = typed.trim() === "" ? opening : 0;
  }

  function render(width: number): string[] {
    // Pi stops at a line that is wider than the terminal.
    const line = (text: string, colour?: "accent" | "muted"): string => {
      const fitted = fit(` ${text}`, width);
      return colour ? theme.fg(colour, fitted) : fitted;
    };
    const first = Math.max(0, Math.min(cursor - ROWS / 2, matches.length - ROWS));
    const rows = matches
      .slice(first, first + ROWS)
      .map((option, row) =>
        first + row === cursor ? line(`→ ${labelOf(option)}`, "accent") : line(`  ${labelOf(option)}`),
      );
    const { hint = "", note = "" } = matches[cursor] ?? {};
    const preview = [...wrap(hint, width - 2), note].filter(Boolean).map((text) => line(text, "muted"));
    const count = matches.length === 0 ? "Nothing matches" : `${cursor + 1} of ${matches.length}`;
    const border = theme.fg("border", "─".repeat(width));
    // The height stays the same, so that the search line does not jump while the user types.
    return [
      border,
      line(title, "accent"),
      line(`Search: ${typed}`),
      "",
      ...padded(rows, Math.min(ROWS, options.length)),
      "",
      ...padded(preview, options.some((option) => option.hint ?? option.note) ? PREVIEW_ROWS + 1 : 0),
      line(`${count}. Type to search, Enter chooses, Escape cancels.`, "muted"),
      border,
    ];
  }

  return { render, handleInput, invalidate: () => {} };
}

/** The text that a key or a paste stands for. Other keys' sequences give none. */
function textOf(data: string): string {
  const pasted = /^\x1b\[200~(.*)\x1b\[201~$/s.exec(data)?.[1];
  if (pasted !== undefined) return pasted.replace(/\p{Cc}/gu, " ");
  // Some terminals report even a letter by its code, in Kitty's way or in xterm's, alone or with Shift or a lock key.
  const code = /^\x1b\[(?:(\d{2,5})[:\d]*(?:;(?:1|2|65|66|129|130)(?::[12])?)?u|27;[12];(\d{2,5})~)$/.exec(
    data,
  );
  const text = code ? String.fromCodePoint(Number(code[1] ?? code[2])) : data;
  return /[\p{Cc}\p{Co}]/u.test(text) ? "" : text;
}

/** The start of a text that fills at most this many columns. */
function startOf(text: string, width: number): string {
  let used = 0;
  for (const { segment, index } of GRAPHEMES.segment(text)) {
    // In scripts such as Devanagari, Pi counts a column for each letter of a cluster.
    used += Math.max(stringWidth(segment), segment.length);
    if (used > width) return text.slice(0, index);
  }
  return text;
}

function fit(text: string, width: number): string {
  return startOf(text, width) === text ? text : `${startOf(text, width - 1)}…`;
}

/** The first rows of a text, broken at spaces where it has any. The last row takes the rest. */
function wrap(text: string, width: number): string[] {
  const rows: string[] = [];
  let rest = text;
  while (rows.length < PREVIEW_ROWS - 1) {
    const { length } = startOf(rest, width);
    if (length === rest.length) break;
    const space = rest.lastIndexOf(" ", length);
    const end = space > 0 ? space : length;
    rows.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...rows, rest];
}

function padded(lines: readonly string[], height: number): string[] {
  return Array.from({ length: height }, (_, row) => lines[row] ?? "");
}
