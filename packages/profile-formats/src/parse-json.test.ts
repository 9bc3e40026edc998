import { attempt } from "@po-profiles/profile-diagnostics";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "./parse-json.ts";

const read = (text) => attempt(() => parseJson(text, "a.json"));

it("gives what JSON.parse gives for any document without a repeated key", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(read(text).value).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ["a code fence", '```json\n{"a": "sk-fake"}\n```', 1],
  ["a comment", '{\n"a": "http://sk-fake" // why\n}', 2],
  ["curly quotes", '{\n"a": \u201csk-fake\u201d}', 2],
  ["no-break", '{"a": 1,\n\u00a0"b": "sk-fake"}', 2],
  ["full-width", '{"a"\uff1a"sk-fake"}', 1],
  ["comma after the last", '{"a": "sk-fake, }",\n"b": [1,\n]}', 2],
  ["no quotes", '{\n  a: "sk-fake"}', 2],
  ["bare word", '{"a": null,\n"b": NaN}', 2],
  ["given twice", '{"a": {"b": 1},\n"b": {"a": 1},\n"\\u0061": "sk-fake"}', 3],
])("names %s and its line, and quotes nothing", (cause, text, line) => {
  const fault = read(text);
  expect(fault).toMatchObject({ line, message: expect.stringContaining(cause), hint: expect.any(String) });
  expect(JSON.stringify(fault)).not.toContain("sk-fake");
});

it("locates keys and list items", () => {
  const { locate } = read('{\n "a": [\n  {"b": 1},\n  {"c": [],\n   "b": 2}\n ]\n}');
  expect([locate(["a", "1"]), locate(["a", "1", "b"]), locate(["absent"])]).toMatchObject([
    { line: 4, column: 3 },
    { line: 5, column: 4 },
    { line: 1, column: 1 },
  ]);
});
