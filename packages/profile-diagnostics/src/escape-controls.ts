// C0 and C1 controls, line separators and bidi controls. Joiners stay, because emoji need them.
const CONTROLS = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

function spell(control: string): string {
  return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text as one line that cannot command a terminal or reorder what stands beside it. */
export function escapeLine(text: string): string {
  return text.replace(CONTROLS, spell);
}

/** The same for a body of text, whose line ends and tabs stay. */
export function escapeBody(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (control) => (control === "\n" || control === "\t" ? control : spell(control)));
}
