import { expect, it } from "vitest";
import { schemaProblems } from "./schema-problems.ts";

const problemOf = (keyword, params, data) =>
  schemaProblems({ errors: [{ keyword, params, data, instancePath: "/outer/key" }] })[0];

it("names the key and prints no regular expression, even where the schema has no words for a pattern", () => {
  expect(problemOf("pattern", { pattern: "^[a-z]+$" }, "A").message).toBe(
    "outer.key does not have the right form",
  );
});

it.each([
  ["type", { type: "number" }, "0.7", "remove the quotes round the number"],
  ["type", { type: "integer" }, "40", "remove the quotes round the number"],
  ["enum", { allowedValues: [1, 2] }, "2", "remove the quotes round the number"],
  ["const", { allowedValue: 1 }, "1", "remove the quotes round the number"],
  ["type", { type: "boolean" }, "true", "remove the quotes round it"],
  ["type", { type: "number" }, "high", undefined],
  ["enum", { allowedValues: ["low"] }, "2", undefined],
  ["type", { type: ["string", "null"] }, 2, "put the value in quotes"],
])("blames quotes only where they are the cause: %s %j for %j", (keyword, params, data, hint) => {
  expect(problemOf(keyword, params, data).hint).toBe(hint);
});
