import { attempt } from "@po-profiles/profile-diagnostics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { parseYaml } from "./parse-yaml.ts";

const read = (text) => attempt(() => parseYaml(text, "a.yaml"));
const nested = (depth) => "[".repeat(depth) + "x" + "]".repeat(depth);

describe("parseYaml", () => {
  it("gives the value that the yaml library gives", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
        const text = stringify(value);
        expect(JSON.stringify(read(text).value)).toBe(JSON.stringify(parse(text)));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("applies anchors and merge keys, with a mapping's own keys and earlier merges winning", () => {
    const { value } = read("a: &a { x: 1, y: 1 }\nb: &b { y: 2, z: 2 }\nc: { x: 3, <<: [*a, *b] }");
    expect(value.c).toEqual({ x: 3, y: 1, z: 2 });
  });

  it("keeps keys as they are written", () => {
    expect(Object.keys(read("007: a\ntrue: b\n1.0: c\n__proto__: d\n'<<': e").value)).toEqual([
      "007",
      "true",
      "1.0",
      "__proto__",
      "<<",
    ]);
  });

  it("accepts a closing --- with nothing after it", () => {
    expect(read("---\na: 1\n---\n").value).toEqual({ a: 1 });
  });

  it.each([
    ["a syntax error", "a: 1\nTOKEN: sk-fake: x", 2],
    ["a repeated key", "sk-fake: 1\nsk-fake: 2", 2],
    ["an unknown tag", "a: !sk-fake x", 1],
    ["an unknown alias", "a: *sk-fake", 1],
    ["a cyclic alias", "a: &sk-fake [*sk-fake]", 1],
    ["a bad escape", 'a: "\\sk-fake"', 1],
    ["a stray bracket", "a: 1\n] sk-fake", 2],
    ["a tab", "a:\n\tb: sk-fake", 2],
    ["a second document", "a: 1\n---\nb: sk-fake", 2],
  ])("gives the file and line of %s, and not the line's text", (_, text, line) => {
    const problem = read(text);
    expect(problem).toMatchObject({ file: "a.yaml", line, hint: expect.any(String) });
    expect(JSON.stringify(problem)).not.toContain("k-fake");
  });

  it.each([
    "tools: *",
    "tools: [read, *]",
    "origins:\n  - *.example.com",
    "about: *very* good",
    "about: **bold**",
  ])("names the unquoted star in %j", (text) =>
    expect(read(text).hint).toBe('a value that starts with "*" must be in quotes'),
  );

  it("names a list that has Markdown's bullets", () => {
    expect(read("roots:\n  * agents\n  * more").hint).toContain('"- "');
  });

  it("allows 32 levels of nesting and no more, through aliases too", () => {
    expect(read(nested(32))).toHaveProperty("value");
    expect(read(nested(33)).message).toContain("32 levels");
    expect(read(`a: &a ${nested(20)}\nb: ${nested(20).replace("x", "*a")}`).message).toContain("32 levels");
  });

  it("lets 1,000 entries share a block", () => {
    const entries = Array.from({ length: 1000 }, (_, index) => `e${index}: { env: *env }`);
    expect(read(`env: &env { A: a, B: b }\n${entries.join("\n")}`).value.e999.env.B).toBe("b");
  });

  it("locates a key and its value", () => {
    const { locate } = read("a:\n  b: [x, y]\n");
    expect(locate(["a", "b"], "key")).toEqual({ file: "a.yaml", line: 2, column: 3 });
    expect(locate(["a", "b", "1"])).toEqual({ file: "a.yaml", line: 2, column: 10 });
  });
});

it("names a merge conflict as the cause", () => {
  const text = "a:\n<<<<<<< HEAD\n  b: 1\n=======\n  b: 2\n>>>>>>> main\n";
  expect(() => parseYaml(text, "f")).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("merge conflict") }),
  );
});
