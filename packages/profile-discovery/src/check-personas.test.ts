import { expect, it } from "vitest";
import { personasOver, REPO, ROOTS } from "./personas.fixture.ts";

const over = (spec) => personasOver({ [REPO]: ROOTS, ...spec });
const env = (value) => ({
  [REPO]: JSON.stringify({ profiles: { a: { persona: "agents/a", env: { DIR: value } } } }),
  "repo/agents/a/SOUL.md": "a",
});

it.each([
  [
    "a description that is cut at a #",
    { "repo/agents/a/profile.md": "---\nname: A\ndescription: Fixes bug #42\n---\na" },
    'description is cut at " #"',
  ],
  ["$HOME in env", env("$HOME/x"), "DIR is passed as it is written"],
  ["~ in env", env("~/x"), "DIR is passed as it is written"],
  [
    "a header in AGENTS.md",
    { "repo/agents/a/AGENTS.md": "---\nname: a\ntools: Read\n---\na" },
    "header is sent to the model",
  ],
  [
    "a root of single files",
    { "repo/agents/a.md": "a", "repo/agents/README.md": "" },
    "single files are passed over: a.md",
  ],
  [
    "a repository's .po/agents",
    { "repo/agents/a/SOUL.md": "a", "repo/.po/agents/b/SOUL.md": "b" },
    "no root reaches",
  ],
  ["a text over 100 KB", { "repo/agents/a/SOUL.md": "x".repeat(101_000) }, "101 KB"],
  [
    "an empty persona file",
    { "repo/agents/a/SOUL.md": "a", "repo/agents/a/AGENTS.md": "\n" },
    "the file is empty",
  ],
  ["a host's own tools", { "repo/agents/a/profile.md": "---\ntools: [calendar]\n---\na" }, "sets no limit"],
])("warns of %s", async (_, spec, expected) => {
  expect((await over(spec).check()).diagnostics).toMatchObject([
    { severity: "warning", message: expect.stringContaining(expected), hint: expect.any(String) },
  ]);
});

it("warns of an agent's file beside persona folders, and not of a note there", async () => {
  const personas = over({
    "repo/agents/a/SOUL.md": "a",
    "repo/agents/b.md": "---\nname: b\n---\nb",
    "repo/agents/notes.md": "notes",
  });
  expect((await personas.check()).diagnostics).toMatchObject([
    {
      severity: "warning",
      message: expect.stringMatching(/single files are passed over: b\.md$/),
      hint: expect.any(String),
    },
  ]);
});

it.runIf(process.platform === "linux")("warns of names that differ only in case", async () => {
  const personas = over({ "repo/agents/Ada/SOUL.md": "upper", "repo/agents/ada/SOUL.md": "lower" });
  expect((await personas.check()).diagnostics).toMatchObject([
    { message: expect.stringContaining("letter case") },
  ]);
  expect([await personas.textOf("Ada"), await personas.textOf("ada")]).toEqual(["upper", "lower"]);
});

it.each([
  ["a comment", { "repo/agents/a/profile.md": "---\nname: A # for now\n---\na" }],
  ["a note beside persona folders", { "repo/agents/a/SOUL.md": "a", "repo/agents/notes.md": "notes" }],
  [
    "an agent's file beside its copy",
    { "repo/agents/a/SOUL.md": "a", "repo/agents/a.md": "---\nname: a\n---\na" },
  ],
  [
    "files that a collection may read",
    {
      "repo/.po/collections.yaml": "collections: { team: { folder: agents } }",
      "repo/agents/a/SOUL.md": "a",
      "repo/agents/b.md": "---\nname: b\n---\nb",
    },
  ],
  ["a .po/agents with no persona", { "repo/agents/a/SOUL.md": "a", "repo/.po/agents/notes.txt": "x" }],
  ["a root in .po/agents", { [REPO]: "profiles: { roots: [.po/agents] }", "repo/.po/agents/a/SOUL.md": "a" }],
  ["a price in env", env("$5 or so")],
  [
    "a write of ours that was cut short",
    { "repo/agents/a/SOUL.md": "a", "repo/agents/.b.1.tmp/SOUL.md": "" },
  ],
])("says nothing of %s", async (_, spec) => {
  expect((await over(spec).check()).diagnostics).toEqual([]);
});

it("gives a checkout with CRLF the digest of any other, and takes extends alone for front matter", async () => {
  const files = (end) => ({
    "repo/agents/a/SOUL.md": `one${end}two${end}`,
    "repo/agents/b/profile.md": `---${end}extends: a${end}---${end}three${end}four`,
  });
  const [lf, crlf] = [await over(files("\n")).resolve("b"), await over(files("\r\n")).resolve("b")];
  expect([crlf.persona.text, crlf.persona.digest]).toEqual(["one\ntwo\n\nthree\nfour", lf.persona.digest]);
});

it.each([
  ["tools: Read, Grep", false],
  ["tools:\n  - Read", false],
  ["tools: []", false],
  ["tools: Bash(git:*)", false],
  ["description: Use for: reviews\ntools: Read", false],
  ["tools: [Read", false],
  ['tools: "*"', true],
  ["tools: *", true],
  ["tools: [calendar, mail]", true],
  ["tools: { calendar: true }", true],
])("with %j in profile.md, the shell is allowed: %s", async (header, shell) => {
  const { persona } = await over({ "repo/agents/a/profile.md": `---\n${header}\n---\na` }).resolve("a");
  expect([persona.allows.shell, Object.keys(persona.meta)]).toEqual([shell, ["tools"]]);
});
