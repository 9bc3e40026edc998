import { Fault } from "@po-profiles/profile-diagnostics";
import { positionsIn } from "./positions-in.ts";
import type { Located } from "./yaml/parse-yaml.ts";

/** Where a key or a list item starts, and what is inside its value. */
interface Outline {
  readonly offset: number;
  readonly parts: Map<string, Outline>;
}

const STRING = /"(?:[^"\\\n]|\\.)*"/g;
const TOKEN = new RegExp(String.raw`(${STRING.source})\s*(:)?|[{}[\],]`, "g");

// What people and chat programs put in JSON, as it shows outside the strings.
const SLIPS: readonly (readonly [RegExp, cause: string, hint: string])[] = [
  [/```/, "it is inside a code fence", "remove the lines of ``` that were pasted with it"],
  [/\/[/*]|#/, "it has a comment", "remove the comment"],
  [/['\u2018\u2019\u201c\u201d\u201e]/, "it has single or curly quotes", 'use straight double quotes: "'],
  [
    /[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/,
    "it has a no-break, wide or invisible space",
    "type a plain space",
  ],
  [/[\uff0c\uff1a]/, "it has a full-width comma or colon", "type a plain one in its place"],
  [/,(?=\s*[}\]])/, "it has a comma after the last item", "remove that comma"],
  [/(?<=[{,]\s{0,64})[A-Za-z]\w*\s*:/, "a key has no quotes", "put each key in double quotes"],
  [/:\s{0,64}(?!true\b|false\b|null\b)-?[A-Za-z]/, "a value is a bare word", "put text in double quotes"],
];

/** Strict JSON that a person typed. Throws a `Fault` whose detail is `invalid-json` or `duplicate-key`. */
export function parseJson(text: string, file: string): Located<unknown> {
  const placeAt = positionsIn(text, file, 1);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (thrown) {
    const { offset, cause, hint } = explain(text, thrown);
    const place = offset === undefined ? { file } : placeAt(offset);
    const message = `the file is not valid JSON${cause ? `: ${cause}` : ""}`;
    throw new Fault("invalid", { ...place, message, hint, detail: "invalid-json" });
  }
  const outline = outlineOf(text, (offset) => {
    const problem = { message: "a key is given twice", hint: "keep one of the two" };
    throw new Fault("invalid", { ...placeAt(offset), ...problem, detail: "duplicate-key" });
  });
  return {
    value,
    locate: (path) => placeAt(path.reduce((part, key) => part.parts.get(key) ?? part, outline).offset),
  };
}

function explain(text: string, thrown: unknown): { offset?: number; cause?: string; hint: string } {
  if (!/\S/.test(text)) return { cause: "it is empty", hint: "write its keys between { and }" };
  const bare = text.replaceAll(STRING, (string) => "0".repeat(string.length));
  for (const [pattern, cause, hint] of SLIPS) {
    const offset = pattern.exec(bare)?.index;
    if (offset !== undefined) return { offset, cause, hint };
  }
  // The engine's message may quote the source, so only its position is taken, where it gives one.
  const position = /JSON at position (\d+)/.exec(String(thrown))?.[1];
  return {
    offset: position === undefined ? undefined : Number(position),
    hint: "look for a missing comma, quote or bracket, or a line break or lone backslash inside quotes",
  };
}

/** `JSON.parse` gives no positions, and keeps the last of two equal keys. The text is known to be valid here. */
function outlineOf(text: string, onRepeat: (offset: number) => never): Outline {
  const top: Outline = { offset: 0, parts: new Map() };
  const open: { readonly outline: Outline; readonly isList: boolean }[] = [];
  let current = top;
  const begin = ({ parts }: Outline, key: string, offset: number): void => {
    if (parts.has(key)) onRepeat(offset);
    parts.set(key, (current = { offset, parts: new Map() }));
  };
  for (const { 0: token, 1: string = "", 2: colon, index } of text.matchAll(TOKEN)) {
    if (token === "{" || token === "[") open.push({ outline: current, isList: token === "[" });
    else if (token === "}" || token === "]") open.pop();
    const inner = open.at(-1);
    if (inner && colon) begin(inner.outline, JSON.parse(string) as string, index);
    else if (inner?.isList && (token === "[" || token === ",")) {
      const itemOffset = index + 1 + text.slice(index + 1).search(/\S/);
      begin(inner.outline, String(inner.outline.parts.size), itemOffset);
    }
  }
  return top;
}
