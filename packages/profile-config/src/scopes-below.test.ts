import { FOLDER, link, placesIn, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { scopesBelow } from "./scopes-below.ts";

it("finds the packages with a .po of their own, but none in a dependency, a link or another repository", () => {
  const tree = realTree({
    "repo/.git": FOLDER,
    "repo/.po": FOLDER,
    "repo/packages/web/.po": FOLDER,
    "repo/node_modules/other/.po": FOLDER,
    "repo/vendor/.git": FOLDER,
    "repo/vendor/.po": FOLDER,
    "repo/linked": link("/outside"),
    "outside/.po": FOLDER,
  });
  expect(scopesBelow(placesIn(tree))).toEqual([tree.path("repo/packages/web")]);
});
