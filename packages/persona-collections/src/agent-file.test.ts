import { failureOf } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { collectionOf } from "./collections.fixture.ts";

const BODY = "You review.\n\n---\n\n${KEPT}";
const file = (...lines) => `---\n${lines.join("\n")}\n---\n${BODY}\n`;
const read = (text, name = "a.md") => collectionOf({ [name]: text }).select("c/a");
const EXAMPLE = [
  "Use it. Examples:",
  "",
  "<example>",
  "Context: a change",
  'user: "Review: this"',
  "</example>",
];

it.each([
  ["a valid header", file("name: r", "description: Reviews", "model: opus"), "Reviews", { model: "opus" }],
  [
    "a # in its description",
    file("description: Fixes bug #12", "model: opus"),
    "Fixes bug #12",
    { model: "opus" },
  ],
  ["a # further down", file("description: Writes", "  # headings"), "Writes\n  # headings", {}],
  [
    "colons in its description",
    file('description: For: "x"\\n # all', "rank: 1"),
    'For: "x"\\n # all',
    { rank: 1 },
  ],
  [
    "examples in its description",
    file(`description: ${EXAMPLE.join("\n")}`, "color: red"),
    EXAMPLE.join("\n"),
    { color: "red" },
  ],
  ["a bare star", file("description: For: x", "tools: *"), "For: x", { tools: "*" }],
  ["CRLF and a byte order mark", `\ufeff${file("description: a: b").replaceAll("\n", "\r\n")}`, "a: b", {}],
  ["lone CRs", file("description: a: b", "rank: 1").replaceAll("\n", "\r"), "a: b", { rank: 1 }],
  ["a blank line above its header", `\n${file("description: d")}`, "d", {}],
  ["capitalised keys", file("Name: r", "Description: d"), "d", {}],
])("reads an agent with %s, and sends no header", async (_, text, description, meta) => {
  const persona = await read(text);
  expect([persona.description, persona.text, persona.meta]).toEqual([description, BODY, meta]);
});

it("reads a Codex agent", async () => {
  const toml =
    'name = "Rev"\ndescription = "d"\nsince = 2024-01-02\ndeveloper_instructions = """\nOne.\n\nTwo.\n"""\n[mcp_servers.x]\nurl = "u"';
  expect(await read(toml, "a.toml")).toMatchObject({
    displayName: "Rev",
    description: "d",
    text: "One.\n\nTwo.",
    meta: { since: "2024-01-02", mcp_servers: { x: { url: "u" } } },
  });
});

it.each([
  [["model: opus"], "edit shell web"],
  [["tools: Read, Grep"], ""],
  [["tools: [read, edit/editFiles, runCommands]"], "edit shell"],
  [["tools: Bash(git:*), mcp__x"], ""],
  [["Tools: WebFetch"], "web"],
  [["tools: 7"], ""],
  [["disallowedTools: [Bash(rm:*), Write]"], "web"],
  [["permissionMode: plan"], "shell web"],
  [["tools: { write: false, edit: true }"], "shell web"],
  [['tools: { "*": false, bash: true }'], "shell"],
  [["permission: deny"], ""],
  [["permission:", "\u00a0\u00a0bash:\u00a0deny"], "edit web"],
  [['permission: { edit: deny, bash: { "*": ask, "git *": allow } }'], "shell web"],
  [['permission: { bash: { "*": deny, "git *": allow } }'], "edit web"],
  [
    [
      'permissions: [{ action: "*", resource: "*", effect: deny }, { action: shell, resource: "git *", effect: allow }]',
    ],
    "",
  ],
  [['permissions: [{ action: edit, resource: "*", effect: deny }]'], "shell web"],
  [["readonly: true"], "shell web"],
  [["readonly: false"], "edit shell web"],
  [["sandbox_mode: read-only"], "shell web"],
  [["sandbox_mode: workspace-write"], "edit shell web"],
])("takes %j to allow: %s", async (lines, kinds) => {
  const { allows } = await read(file("description: For: x", ...lines));
  expect(
    Object.keys(allows)
      .filter((kind) => allows[kind])
      .join(" "),
  ).toBe(kinds);
});

it.each([
  ["a.md", file("name: a", "description: For: x", "tools: [Read"), expect.any(Number)],
  ["a.md", file("name: a", "description: For: x", " tools: Read"), 3],
  ["a.md", file("name: a", "description: For: x", "tools:Read"), 3],
  ["a.md", "---\nname: a\ntools: Read\nNo closing fence.", 1],
  ["a.toml", 'name = "a"\ndeveloper_instructions = "unclosed\n', 2],
])(
  "refuses a broken header with its line, rather than lose a limit or send it: %s %j",
  async (name, text, line) => {
    expect((await failureOf(read(text, name))).diagnostics[0]).toMatchObject({
      code: "invalid-persona",
      file: expect.stringContaining(name),
      line,
    });
  },
);

it("keeps prose between two rules in the text", async () => {
  const text = "---\nA motto, at the top\n---\nBody";
  expect((await collectionOf({ "a/system.md": text }).select("c/a")).text).toBe(text);
});

it("sets no model profile, example or variable", async () => {
  const header = file("name: A", "modelProfile: cloud", "prefill: x", "env: { A: b }", "voice: { rate: 9 }");
  expect(await collectionOf({ "a/profile.md": header }).select("c/a")).toMatchObject({
    modelProfile: null,
    prefill: null,
    env: {},
    voice: { rate: 9 },
  });
});
