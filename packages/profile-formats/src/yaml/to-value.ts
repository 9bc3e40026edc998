import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from "yaml";
import { isMapping } from "../schema-problems.ts";
import { depthFault, limitFault, MAX_DEPTH, yamlFault } from "./yaml-fault.ts";

// Bounds on what aliases may stand for: enough for 10,000 entries to share a block of 50 keys.
const MAX_VALUES = 1_000_000;
const MAX_CHARACTERS = 64 * 1024 * 1024;

interface Anchored {
  readonly value: unknown;
  readonly values: number;
  readonly characters: number;
  readonly height: number;
}

/**
 * Turns a document's nodes into plain values in one linear pass. The library's `toJS` searches the
 * document for each alias, allows cycles, and bounds aliases by count instead of by what they expand to.
 */
export function toValue(root: ParsedNode | null): unknown {
  // Null marks an anchor whose value is still being read.
  const anchors = new Map<string, Anchored | null>();
  let values = 0;
  let characters = 0;
  let deepest = 0;

  function visit(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    if (isAlias(node)) return expand(node.source, node.range[0], depth);
    if (node.anchor === undefined) return convert(node, depth);

    const before = { values, characters, deepest };
    anchors.set(node.anchor, null);
    deepest = depth;
    const value = convert(node, depth);
    const size = { values: values - before.values, characters: characters - before.characters };
    anchors.set(node.anchor, { value, ...size, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  function expand(name: string, offset: number, depth: number): unknown {
    const anchored = anchors.get(name);
    if (!anchored) {
      const cause =
        anchored === null
          ? "an alias is inside its own anchor"
          : 'a value starts with "*", but names no anchor above it';
      throw yamlFault(offset, `invalid YAML: ${cause}`, 'put a value that starts with "*" in quotes');
    }
    values += anchored.values;
    characters += anchored.characters;
    if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
      throw limitFault(offset, "1,000,000 values or 64 MiB of text once its aliases are expanded");
    }
    reach(depth + anchored.height, offset);
    return anchored.value;
  }

  function reach(depth: number, offset: number): void {
    if (depth > MAX_DEPTH) throw depthFault(offset);
    deepest = Math.max(deepest, depth);
  }

  function convert(node: Exclude<ParsedNode, Alias.Parsed>, depth: number): unknown {
    values += 1;
    if (isScalar(node)) {
      characters += node.source.length;
      return node.value;
    }
    reach(depth + 1, node.range[0]);
    return isMap(node) ? convertMap(node, depth + 1) : node.items.map((item) => visit(item, depth + 1));
  }

  function convertMap(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const mapping: Record<string, unknown> = {};
    const merged: unknown[] = [];
    for (const { key, value } of node.items) {
      const name = String(visit(key, depth));
      if (name === "<<" && isScalar(key) && key.type === "PLAIN") {
        merged.push(visit(value, depth - 1));
      } else if (Object.hasOwn(mapping, name)) {
        throw yamlFault(key.range[0], "invalid YAML: a key is given twice", "keep one of the two");
      } else {
        define(mapping, name, visit(value, depth));
      }
    }
    for (const source of merged.flat()) {
      if (!isMapping(source)) {
        throw yamlFault(node.range[0], 'invalid YAML: "<<" merges only mappings', 'write "<<: *anchor"');
      }
      for (const [name, value] of Object.entries(source)) {
        if (!Object.hasOwn(mapping, name)) define(mapping, name, value);
      }
    }
    return mapping;
  }

  return visit(root, 0);
}

function define(mapping: Record<string, unknown>, name: string, value: unknown): void {
  if (name !== "__proto__") mapping[name] = value;
  else Object.defineProperty(mapping, name, { value, enumerable: true, writable: true, configurable: true });
}
