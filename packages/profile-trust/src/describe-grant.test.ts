import { expect, it } from "vitest";
import { describeGrant } from "./describe-grant.ts";

const shown = (value) =>
  describeGrant({ kind: "entry", file: "f", profile: "a", env: { A: value }, integration: null });

it.each([
  ["a plain value", "--require ./x.js", '"--require ./x.js"'],
  ["200,000 spaces", `a${" ".repeat(200_000)}b`, '"a«200000 × " "»b"'],
  ["a zero-width space", "a\u200bb", '"a\\u200bb"'],
  ["a tag character", "a\u{e0041}", '"a\\udb40\\udc41"'],
  ["a Cyrillic letter in a host name", "https://\u0430pi.example.com", '"https://\\u0430pi.example.com"'],
  ["our own marks", "«2 ×", '"\\u00ab2 \\u00d7"'],
])("shows %s so that it can be seen", (_, value, expected) => {
  expect(shown(value)).toMatchObject({ details: [`env.A = ${expected}`], isWhole: true });
});

it("cuts a grant that is too long to review, and says so", () => {
  const { details, isWhole } = shown("ab ".repeat(100_000));
  expect([isWhole, details.join().length < 300, details.join()]).toEqual([
    false,
    true,
    expect.stringContaining("too long"),
  ]);
});
