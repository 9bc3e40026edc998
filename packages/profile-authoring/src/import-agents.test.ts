import { codeOf, link } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver } from "./authoring.fixture.ts";
import { importAgents } from "./index.ts";

const BODY = "\n  You review.  \r\n\n---\n\n${KEPT}\n";
const agent = (...lines) => `---\n${lines.join("\n")}\n---\n${BODY}`;

it.each([
  [
    "a valid header",
    agent("name: reviewer", "description: Reviews code", "tools: Read, Grep", "model: opus"),
    "reviewer",
    "Reviews code",
    ["tools", "model"],
  ],
  [
    "no name, as opencode has it",
    agent("description: Reviews code", "mode: subagent", "tools:", "  write: false"),
    "file",
    "Reviews code",
    ["mode", "tools"],
  ],
  [
    "a name that is no folder name",
    agent("name: Code Reviewer / QA", "description: d"),
    "code-reviewer-qa",
    "d",
    [],
  ],
  [
    "a # in its description",
    agent("name: r", "description: Fixes bug #12", "model: opus"),
    "r",
    "Fixes bug #12",
    ["model"],
  ],
  [
    "keys of its own after such colons",
    agent("name: r", "description: For: x", "priority: high"),
    "r",
    "For: x",
    ["priority"],
  ],
  [
    "a # further down its description",
    agent("name: r", "description: Writes", "  # headings"),
    "r",
    "Writes\n  # headings",
    [],
  ],
  ["a name that is a path", agent("name: ../../x", "description: d"), "x", "d", []],
  [
    "colons in its description",
    agent("name: r", 'description: Use for: "reviews"\\n # all', "color: red"),
    "r",
    'Use for: "reviews"\\n # all',
    ["color"],
  ],
  [
    "a description of several lines",
    agent(
      "name: r",
      "description: Use it. Examples:",
      "",
      "<example>",
      "Context: a change",
      'user: "Review: this"',
      "</example>",
      "model: opus",
    ),
    "r",
    'Use it. Examples:\n\n<example>\nContext: a change\nuser: "Review: this"\n</example>',
    ["model"],
  ],
  [
    "CRLF and a byte order mark",
    `\ufeff---\r\ndescription: a: b\r\nc: d: e\r\nname: r\r\n---\r\n${BODY}`,
    "r",
    "a: b\nc: d: e",
    [],
  ],
])("imports an agent with %s, its body unchanged", async (_, text, name, description, leftKeys) => {
  const { tree, options, personas } = authoringOver({ "repo/file.md": text });
  expect(await importAgents(["file.md"], options)).toMatchObject({
    imported: [{ name, leftKeys }],
    diagnostics: [],
  });
  expect(await personas()).toMatchObject([{ name, description, text: BODY.trim() }]);
  expect(tree.read(`repo/agents/${name}/profile.md`).endsWith(`\n---\n${BODY}`)).toBe(true);
});

it("imports a tree, reports each file that it left, and overwrites nothing", async () => {
  const { options, personas } = authoringOver({
    "repo/.claude/agents/a.md": agent("name: a"),
    "repo/.claude/agents/deep/again.md": agent("name: a", "description: the second"),
    "repo/.claude/agents/deep/b.md": agent("name: b"),
    "repo/.claude/agents/README.md": "# Agents",
    "repo/.claude/agents/empty.md": "---\nname: e\n---\n",
    "repo/.claude/agents/broken.md": agent("name: x", "tools: ["),
    "repo/.claude/agents/notes.txt": "",
  });
  const { diagnostics } = await importAgents(["."], options);
  expect(diagnostics.map(({ file }) => file.split("/").at(-1))).toEqual([
    "README.md",
    "broken.md",
    "empty.md",
    "notes.txt",
    "again.md",
  ]);
  expect(await personas()).toMatchObject([{ name: "a", description: null }, { name: "b" }]);
  expect((await importAgents([".claude/agents"], options)).imported).toEqual([]);
});

it("follows no link out of a repository, but does from the user's own dot-folder", async () => {
  const links = {
    "repo/.claude/more": link("/private"),
    "repo/.claude/b.md": link("/private/a.md"),
    "home/.claude/a.md": link("/private/a.md"),
  };
  const { options } = authoringOver({ "private/a.md": agent("name: a"), ...links });
  expect(await codeOf(importAgents([".claude/b.md"], options))).toBe("import-skipped");
  expect(await importAgents([".claude"], options)).toMatchObject({ imported: [], left: 2 });
  expect((await importAgents(["../home/.claude"], options)).imported).toHaveLength(1);
});

it("writes nothing where one of the paths does not exist", async () => {
  const { options, listing } = authoringOver({ "repo/a.md": agent("name: a") });
  const before = listing();
  expect([await codeOf(importAgents(["a.md", "absent"], options)), listing()]).toEqual([
    "import-skipped",
    before,
  ]);
});
