import { realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { layerProblems } from "./check-layers.ts";

const TAGS = {
  low: ["layer:1"],
  peer: ["layer:1"],
  facade: ["layer:2", "for-adapters"],
  cli: ["layer:3", "adapter"],
  untagged: [],
};

it.each([
  ["facade", "low", true],
  ["cli", "facade", true],
  ["low", "facade", false],
  ["low", "peer", false],
  ["cli", "low", false],
  ["untagged", "low", false],
])("lets %s import %s: %s", (name, other, isAllowed) => {
  const { root } = realTree(
    Object.fromEntries(
      Object.entries(TAGS).flatMap(([each, tags]) => [
        [`${each}/package.json`, JSON.stringify({ nx: { tags } })],
        [`${each}/src/a.ts`, each === name ? `await import("@po-profiles/${other}/part");` : ""],
      ]),
    ),
  );
  expect(layerProblems(root)).toEqual(isAllowed ? [] : [`${name}/src/a.ts may not import ${other}`]);
});
