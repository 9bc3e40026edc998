import { expect, it } from "vitest";
import { summary, table } from "./table.ts";

it("lines up CJK text and joined emoji by their width on screen", () => {
  expect(
    table([
      ["研究", "a"],
      ["👩‍💻", "b"],
      ["abcde", "c"],
    ]),
  ).toEqual(["研究   a", "👩‍💻     b", "abcde  c"]);
});

it("escapes controls, and drops a column that is empty throughout", () => {
  expect(table([["a\x1b", "", "b\u202e"]])).toEqual(["a\\u001b  b\\u202e"]);
});

it("cuts a long text to one short line", () => {
  expect(summary(`a\n  b ${"c".repeat(100)}`)).toBe(`a b ${"c".repeat(67)}…`);
});
