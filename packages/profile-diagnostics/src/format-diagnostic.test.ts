import { expect, it } from "vitest";
import { error, escapeBody, failure, formatDiagnostic, didYouMean } from "./index.ts";

it("names the place, the cause and the remedy", () => {
  const problem = { file: "a.yaml", line: 7, column: 15, message: "it is wrong", hint: "mend it" };
  expect(formatDiagnostic(error("invalid-config", problem))).toBe(
    "a.yaml:7:15 error invalid-config: it is wrong\n  hint: mend it",
  );
});

it("spells out controls in a path or a message, in an error's own message too", () => {
  const failed = failure("invalid-persona", { file: "a\x1b[2J", message: "b\u202e\n" });
  expect(failed.message).toBe("a\\u001b[2J: b\\u202e\\u000a");
  expect(formatDiagnostic(failed.diagnostics[0])).not.toMatch(/[\x1b\u202e\n]/);
});

it("keeps line ends, tabs and joined emoji in a body, but not a carriage return that would overwrite a line", () => {
  expect(escapeBody("a\r\n\tb 👩‍💻\rc")).toBe("a\n\tb 👩‍💻\\u000dc");
});

it("suggests a near name, and nothing for a far one", () => {
  expect(didYouMean("writter", ["reader", "writer"])).toBe('did you mean "writer"?');
  expect(didYouMean("DEFAULT_PROFILE", ["defaultProfile"])).toBe('did you mean "defaultProfile"?');
  expect(didYouMean("pilot", ["reader", "writer"])).toBeUndefined();
});
