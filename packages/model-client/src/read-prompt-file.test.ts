import { resolve } from "node:path";
import { asDisk } from "@po-profiles/profile-confinement";
import { failureOf, FOLDER, memoryTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { readPromptFile } from "./read-prompt-file.ts";

function read(content) {
  const { fs, root } = memoryTree(content === undefined ? {} : { "ask.md": content });
  return readPromptFile({ disk: asDisk(fs), cwd: root }, "ask.md");
}

it.each([
  "---\ntitle: Weekly\ndefault_profile: deep\n---\nReport.",
  "\uFEFF---\r\ntitle: Weekly\r\ndefault_profile: deep\r\n---\r\nReport.",
])("takes default_profile from the front matter of %j", (content) => {
  expect(read(content)).toEqual({
    text: "Report.",
    defaultProfile: "deep",
    defaultProfileAt: { file: resolve("/tree/ask.md"), line: 3, column: 18 },
  });
});

it("does not send front matter that names no model profile", () => {
  expect(read("---\ntitle: Weekly\n---\nReport.")).toEqual({ text: "Report." });
});

it.each(["Report.\n", "---\nA rule, then prose.\n---\nMore.", "What does this mean?\ndefault_profile: deep"])(
  "keeps all of %j as the prompt",
  (text) => expect(read(text)).toEqual({ text }),
);

it.each([
  ["---\ndefault_profile: deep\nReport.", "not fenced"],
  ["\n---\ndefault_profile: deep\n---\nReport.", "not fenced"],
  ["---\ndefault_profile:deep\n---\nReport.", "not a YAML mapping"],
  ["---\ndefault_profile: [deep\n---\nReport.", "ask.md:"],
  ["---\ndefault_profile: 4\n---\nReport.", "must be a model profile's id"],
  ["---\ndefaultProfile: deep\n---\nReport.", 'did you mean "default_profile"'],
  [Buffer.from("Report.", "utf16le"), "not UTF-8"],
  [FOLDER, "not a regular file"],
  [undefined, "does not exist"],
])("refuses %j", async (content, cause) => {
  expect(await failureOf(() => read(content))).toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining(cause),
  });
});
