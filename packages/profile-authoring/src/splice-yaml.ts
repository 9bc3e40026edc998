import {
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Pair,
  parseDocument,
  type ParsedNode,
  stringify,
} from "yaml";

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

// These edits insert text at the parser's offsets. Printing the document again would change its layout.

/** A value as YAML on one line, safe in a flow collection too. */
export function inline(value: unknown): string {
  return stringify([value], {
    collectionStyle: "flow",
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    blockQuote: false,
  })
    .trim()
    .slice(1, -1)
    .trim();
}

/** Puts items at the start of the collection at `path`, which is created if it is absent or null. */
export function prepend(
  text: string,
  path: readonly string[],
  kind: "list" | "mapping",
  items: readonly string[],
): string {
  const flow = kind === "list" ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
  const { root, pair } = find(text, path);
  const [key = "", ...above] = path.toReversed();
  const newline = text.includes("\r\n") ? "\r\n" : "\n";

  if (!pair && above.length > 0) return prepend(text, above.toReversed(), "mapping", [`${key}: ${flow}`]);
  if (!pair && !(isMap(root) && root.flow)) {
    const lines = [`${key}:`, ...items.map((item) => `  ${kind === "list" ? "- " : ""}${item}`), ""];
    return (/(?:^|\n)$/.test(text) ? text : text + newline) + lines.join(newline);
  }
  const node = pair ? pair.value : root;
  if (isCollection(node) && node.flow) {
    const added = pair ? items.join(", ") : `${key}: ${flow}`;
    const start = node.range[0] + 1;
    const padding = /^ */.exec(text.slice(start))?.[0] ?? "";
    return splice(
      text,
      start,
      start,
      node.items.length > 0 ? `${padding}${added},${padding ? "" : " "}` : added,
    );
  }
  if (pair && isCollection(node)) {
    const indent = " ".repeat(node.range[0] - text.lastIndexOf("\n", node.range[0]) - 1);
    const nextLine = text.indexOf("\n", pair.key.range[1]) + 1;
    return splice(
      text,
      nextLine,
      nextLine,
      items.map((item) => `${indent}${isSeq(node) ? "- " : ""}${item}${newline}`).join(""),
    );
  }
  return replaceValue(text, path, flow);
}

/** Replaces the value at `path`. The text stays as it is where there is no such key. */
export function replaceValue(text: string, path: readonly string[], value: string): string {
  const { pair } = find(text, path);
  if (!pair) return text;
  const [start = 0, end = 0] = pair.value?.range ?? [];
  if (start !== end)
    return splice(text, start, end, value + (/\r?\n$/.exec(text.slice(start, end))?.[0] ?? ""));
  const afterColon = text.indexOf(":", pair.key.range[1]) + 1;
  return splice(text, afterColon, afterColon, ` ${value}`);
}

/** Removes the key at `path` with its value. A comment on its line stays. */
export function removeKey(text: string, path: readonly string[]): string {
  const { pair } = find(text, path);
  if (!pair) return text;
  const [before, after] = [text.slice(0, pair.key.range[0]), text.slice((pair.value ?? pair.key).range[1])];
  const lineStart = before.lastIndexOf("\n") + 1;
  const lineEnd = /^[ \t]*(?:\r?\n|$)/.exec(after)?.[0];
  if (lineEnd !== undefined && before.slice(lineStart).trim() === "")
    return before.slice(0, lineStart) + after.slice(lineEnd.length);
  return before + after.replace(/^[ \t]*,?[ \t]*/, "");
}

/** Adds `key` with its own keys to the end of the mapping `section`, which is created if it is absent or null. */
export function appendMapping(
  text: string,
  section: string,
  key: string,
  keys: Readonly<Record<string, unknown>>,
): string {
  const { root, pair } = find(text, [section]);
  const node = pair ? pair.value : root;
  const isBlank = !pair?.value || pair.value.range[0] === pair.value.range[1];
  if ((isCollection(node) && node.flow) || (!isBlank && !isMap(node)))
    return prepend(text, [section], "mapping", [`${inline(key)}: ${inline(keys)}`]);

  const indent = pair && isMap(node) ? " ".repeat(node.range[0] - startOfLine(text, node.range[0])) : "  ";
  const lines = [
    ...(pair ? [] : [`${section}:`]),
    `${indent}${inline(key)}:`,
    ...Object.entries(keys).flatMap(([name, value]) => {
      if (value === undefined) return [];
      // Outside brackets, a URL needs no quotes.
      const written = Array.isArray(value)
        ? `[${value.map(inline).join(", ")}]`
        : stringify(value, { lineWidth: 0 }).trim();
      return `${indent}${indent}${name}: ${written}`;
    }),
  ];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const end = pair ? endOfLine(text, endOf(pair)) : text.length;
  return splice(
    text,
    end,
    end,
    (end === 0 || text[end - 1] === "\n" ? "" : newline) + lines.join(newline) + newline,
  );
}

/** `removeKey` for a value of several lines. The comments above and below it stay. */
export function removeBlock(text: string, path: readonly string[]): string {
  const { pair } = find(text, path);
  if (!pair || !isMap(pair.value) || pair.value.flow) return removeKey(text, path);
  return splice(text, startOfLine(text, pair.key.range[0]), endOfLine(text, endOf(pair)), "");
}

/** Where the last value inside a pair ends. A block's own range takes in the comments that follow it. */
function endOf({ key, value }: ParsedPair): number {
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  if (last) return endOf(last);
  const node = (isSeq(value) && !value.flow ? value.items.at(-1) : value) ?? key;
  return node.range[0] === node.range[1] ? key.range[1] : node.range[1];
}

function startOfLine(text: string, offset: number): number {
  return text.lastIndexOf("\n", offset - 1) + 1;
}

function endOfLine(text: string, offset: number): number {
  return text.indexOf("\n", offset - 1) + 1 || text.length;
}

function find(
  text: string,
  path: readonly string[],
): { root: ParsedNode | null; pair: ParsedPair | undefined } {
  const root = parseDocument(text, { uniqueKeys: false }).contents;
  let node = root;
  let pair: ParsedPair | undefined;
  for (const step of path) {
    pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = pair?.value ?? null;
  }
  return { root, pair };
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
