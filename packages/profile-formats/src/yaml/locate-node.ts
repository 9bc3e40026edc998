import { isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLMap } from "yaml";
import type { KeyPath } from "../schema-problems.ts";

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

const pairIndexes = new WeakMap<YAMLMap.Parsed, Map<unknown, ParsedPair>>();

/** The offset of the key or value at `path`, or of the nearest thing above it that the text spells out. */
export function offsetOf(root: ParsedNode | null, path: KeyPath, part: "key" | "value"): number {
  let node = root;
  let offset = root?.range[0] ?? 0;
  for (const [index, step] of path.entries()) {
    const pair = isMap(node) ? pairsOf(node).get(step) : undefined;
    node = isSeq(node) ? (node.items[Number(step)] ?? null) : (pair?.value ?? null);
    // A mapping starts at its first key, so its own key is the better place to point at.
    const wantsKey = (part === "key" && index === path.length - 1) || isMap(node) || node === null;
    offset = (wantsKey && pair ? pair.key : node)?.range[0] ?? offset;
  }
  return offset;
}

function pairsOf(map: YAMLMap.Parsed): Map<unknown, ParsedPair> {
  let pairs = pairIndexes.get(map);
  if (!pairs) {
    pairs = new Map(map.items.map((pair) => [isScalar(pair.key) ? pair.key.value : null, pair]));
    pairIndexes.set(map, pairs);
  }
  return pairs;
}
