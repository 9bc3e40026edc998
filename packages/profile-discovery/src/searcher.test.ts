import { expect, it } from "vitest";
import { searcher } from "./searcher.ts";

const ITEMS = {
  architect: "Will review a design before it is built",
  "volt/code-reviewer": "Reads diffs",
  review: "",
  "csharp-pro": "C# and .NET",
  "cpp-pro": "C++ templates",
  chef: "Crème brûlée, 料理の先生",
};
const search = searcher(Object.keys(ITEMS), (name) => [name, ITEMS[name]]);

it.each([
  ["", Object.keys(ITEMS)],
  ["review", ["review", "volt/code-reviewer", "architect"]],
  ["CODE review", ["volt/code-reviewer"]],
  ["reivew", ["review", "volt/code-reviewer", "architect"]],
  ["archtect", ["architect"]],
  ["templatez", ["cpp-pro"]],
  ["c#", ["csharp-pro"]],
  ["c++", ["cpp-pro"]],
  ["creme", ["chef"]],
  ["料理", ["chef"]],
  ["review kubernetes", []],
])("finds for %j: %j", (words, expected) => expect(search(words)).toEqual(expected));
