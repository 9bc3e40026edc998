import util from "node:util";

export type Style = "bold" | "dim" | "green" | "yellow" | "red";

/** Colour goes only to a terminal, and never against `NO_COLOR`. */
export function paint(
  style: Style | undefined,
  text: string,
  stream: { readonly isTTY?: boolean } = process.stdout,
): string {
  if (!style || !text || !stream.isTTY || process.env["NO_COLOR"] || process.env["TERM"] === "dumb")
    return text;
  return util.styleText(style, text, { validateStream: false });
}
