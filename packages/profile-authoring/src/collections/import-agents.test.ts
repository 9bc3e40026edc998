import { codeOf, FIFO, link, PNG } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver, REPO } from "../authoring.fixture.ts";
import { importAgents } from "./index.ts";

const BODY = "\n  You review.  \n\n---\n\n${KEPT}\n";
const agent = (...lines) => `---\n${lines.join("\n")}\n---\n${BODY}`;
const outcomes = ({ agents }) => Object.fromEntries(agents.map(({ name, outcome }) => [name, outcome]));
const causes = ({ left }) => Object.fromEntries(left.map(({ cause, paths }) => [cause, paths.length]));

it("copies an agent with its body unchanged, and says which keys it drops", async () => {
  const body = "\r\n  You review.  \r\n";
  const { tree, options, personas } = authoringOver({
    "repo/file.md": `---\nname: reviewer\ndescription: For: code\ntools: Read, Grep\nmodel: opus\nmodelProfile: mine\n---\n${body}`,
  });
  expect(await importAgents(["file.md"], options)).toMatchObject({
    agents: [{ name: "reviewer", outcome: "imported", droppedKeys: ["model", "modelProfile"] }],
    diagnostics: [],
  });
  expect(await personas()).toMatchObject([
    { name: "reviewer", description: "For: code", modelProfile: null, meta: { tools: "Read, Grep" } },
  ]);
  expect(tree.read("repo/agents/reviewer/profile.md").endsWith(`\n---\n${body}`)).toBe(true);
});

it.each([
  ["a.md", agent("name: a", "tools: Read, Grep, Glob"), []],
  ["a.md", agent("name: a", "tools: []"), []],
  ["a.md", agent("name: a", "tools: mcp__mail__send"), []],
  ["a.md", agent("name: a", "tools: *"), ["edit", "shell", "web"]],
  ["a.md", agent("name: a", "disallowedTools: Write, Edit"), ["shell", "web"]],
  ["a.md", agent("name: a", "tools: Read, Bash, Edit", "disallowedTools: Bash"), ["edit"]],
  ["a.md", agent("description: d", "tools:", "  write: false", "  bash: false"), ["web"]],
  ["a.md", agent("description: d", "permission:", "  webfetch: deny"), ["edit", "shell"]],
  ["a.md", agent("name: a", "readonly: true"), ["shell", "web"]],
  ["a.toml", 'name = "a"\nsandbox_mode = "read-only"\ndeveloper_instructions = "Look."', ["shell", "web"]],
])("keeps the tool limits of %s: %j", async (file, text, kinds) => {
  const { options, personas } = authoringOver({ [`repo/${file}`]: text });
  expect((await importAgents([file], options)).agents[0].droppedKeys).toEqual([]);
  const [{ allows }] = await personas();
  expect(Object.keys(allows).filter((kind) => allows[kind])).toEqual(kinds);
});

it("takes the file's name where the header's is no usable name", async () => {
  const { options, personas } = authoringOver({
    "repo/in/csharp.agent.md": agent("name: C# Expert"),
    "repo/in/cpp.agent.md": agent("name: C++ Expert"),
    "repo/in/Odd Name.md": agent("name: ../../x"),
  });
  await importAgents(["in"], options);
  expect((await personas()).map(({ name, displayName }) => [name, displayName])).toEqual([
    ["cpp", "C++ Expert"],
    ["csharp", "C# Expert"],
    ["odd-name", "../../x"],
  ]);
});

it("takes a file without a header only where it is named", async () => {
  const { options, personas } = authoringOver({
    "repo/in/poet.md": "Rhyme.",
    "repo/in/README.md": "About",
    "repo/sum/system.md": "Sum up.",
  });
  expect((await importAgents(["in"], options)).agents).toEqual([]);
  await importAgents(["in/README.md", "in/poet.md", "sum/system.md"], options);
  expect(await personas()).toMatchObject([
    { name: "poet", text: "Rhyme." },
    { name: "sum", text: "Sum up." },
  ]);
});

it("copies a persona folder with its whole text, icon and parent", async () => {
  const { options, personas } = authoringOver({
    "in/base/SOUL.md": "Base.",
    "in/ada/profile.md": "---\nname: Ada L\nicon: me.png\nextends: base\ninclude: MORE.md\n---\nOne.",
    "in/ada/SOUL.md": "Two.",
    "in/ada/MORE.md": "Three.",
    "in/ada/me.png": PNG,
  });
  expect((await importAgents(["../in"], options)).agents.flatMap(({ droppedKeys }) => droppedKeys)).toEqual(
    [],
  );
  expect((await personas())[0]).toMatchObject({
    name: "ada",
    displayName: "Ada L",
    text: "Base.\n\nOne.\n\nTwo.\n\nThree.",
    icon: expect.stringMatching(/^data:image\/png/),
  });
});

it("counts what it leaves by cause, and says nothing of what systems leave behind", async () => {
  const { options } = authoringOver({
    "in/a.md": agent("name: a"),
    "in/README.md": "# Agents",
    "in/one.md": "Notes",
    "in/two.md": "Notes",
    "in/empty.md": "---\nname: e\n---\n",
    "in/broken.md": agent("name: x", "tools: ["),
    "in/pipe.md": FIFO,
    "in/notes.txt": "",
    "in/.DS_Store": "",
    "in/._a.md": "\0",
    "in/Thumbs.db": "",
    "in/__MACOSX/a.md": agent("name: a"),
  });
  const result = await importAgents(["../in"], options);
  expect(outcomes(result)).toEqual({ a: "imported" });
  expect(causes(result)).toEqual({
    "bad-header": 1,
    unreadable: 1,
    empty: 1,
    "no-header": 2,
    readme: 1,
    "other-file": 1,
  });
  expect(result.diagnostics[0]).toMatchObject({
    code: "import-skipped",
    file: expect.stringMatching(/broken\.md$/),
  });
});

it("loses no persona to a clash, within one import or across two", async () => {
  const { options, personas } = authoringOver({
    [REPO]: "profiles: { roots: [agents] }",
    "repo/agents/rev/SOUL.md": "mine",
    "one/a/agents/rev.md": "---\nname: rev\n---\na",
    "one/b/agents/rev.md": "---\nname: rev\n---\nb",
    "one/b/agents/twin.md": "---\nname: Rev\n---\ntwin",
    "one/b/agents/x1.md": "---\nname: rev\n---\nx1",
    "two/rev.md": "---\nname: rev\n---\ntwo",
  });
  const first = await importAgents(["../one"], options);
  await importAgents(["../two"], options);
  expect(first.agents[0]).toMatchObject({ name: "a-rev", clashedWith: "rev" });
  expect(Object.fromEntries((await personas()).map(({ name, text }) => [name, text]))).toEqual({
    rev: "mine",
    "a-rev": "a",
    "b-rev": "b",
    "one-b-Rev": "twin",
    "rev-2": "x1",
    "two-rev": "two",
  });
  expect(new Set(Object.values(outcomes(await importAgents(["../one", "../two"], options))))).toEqual(
    new Set(["unchanged"]),
  );
});

it("says on a second run which copies are unchanged and which differ, and overwrites none", async () => {
  const files = (top) =>
    Object.fromEntries(
      ["a", "b", "c", "d"].map((name) => [`${top}/team/${name}.md`, agent(`name: ${name}`)]),
    );
  const { tree, options, listing } = authoringOver({ ...files("old"), ...files("new") });
  await importAgents(["../old"], options);
  const edited = `${tree.read("repo/agents/c/profile.md")}My edit.`;
  tree.write({
    "new/team/b.md": `${agent("name: b")}More.`,
    "new/team/d.md": agent("name: d", "tools: Read"),
    "repo/agents/c/profile.md": edited,
  });
  const before = listing();
  expect(outcomes(await importAgents(["../new"], options))).toEqual({
    a: "unchanged",
    b: "differs",
    c: "differs",
    d: "differs",
  });
  expect([listing(), tree.read("repo/agents/c/profile.md")]).toEqual([before, edited]);
});

it("does not copy its own copies when the whole repository is imported again", async () => {
  const { options, names } = authoringOver({ "repo/.claude/agents/a.md": agent("name: a") });
  await importAgents(["."], options);
  const again = await importAgents(["."], options);
  expect([outcomes(again), causes(again).own, await names()]).toEqual([{ a: "unchanged" }, 1, ["a"]]);
});

it("knows a copy that 0.1 made, which lacks the tool limits", async () => {
  const { options } = authoringOver({
    [REPO]: "profiles: { roots: [agents] }",
    "repo/agents/a/profile.md": agent("name: a"),
    "in/a.md": agent("name: a", "tools: Read"),
  });
  expect(outcomes(await importAgents(["../in"], options))).toEqual({ a: "differs" });
});

it("writes nothing in a dry run, and gives the names that a real one does", async () => {
  const { options, listing } = authoringOver({
    "in/x/a.md": agent("name: a"),
    "in/y/a.md": agent("name: a"),
  });
  const before = listing();
  const dry = await importAgents(["../in"], { ...options, dryRun: true });
  expect([outcomes(dry), listing()]).toEqual([{ a: "imported", "y-a": "imported" }, before]);
  expect(outcomes(await importAgents(["../in"], options))).toEqual(outcomes(dry));
});

it.each(["profiles: { roots: [] }", "profiles: {}", "profiles: { mine: { persona: agents/mine } }"])(
  "completes an import that was cancelled, under %s",
  async (catalog) => {
    const { options, names, listing } = authoringOver({
      [REPO]: catalog,
      "repo/agents/mine/SOUL.md": "mine",
      ...Object.fromEntries(Array.from({ length: 6 }, (_, n) => [`in/a${n}.md`, agent(`name: a${n}`)])),
    });
    const controller = new AbortController();
    const onProgress = (doing) => doing.startsWith("Importing 3") && controller.abort();
    expect(await codeOf(importAgents(["../in"], { ...options, onProgress, signal: controller.signal }))).toBe(
      "cancelled",
    );
    expect(Object.values(outcomes(await importAgents(["../in"], options)))).toEqual([
      ...Array(3).fill("unchanged"),
      ...Array(3).fill("imported"),
    ]);
    expect((await names()).filter((name) => name !== "mine")).toEqual(["a0", "a1", "a2", "a3", "a4", "a5"]);
    expect(listing().filter((path) => path.includes(".tmp"))).toEqual([]);
  },
);

it("follows no link out of a repository, but does from the user's own dot-folder", async () => {
  const { options } = authoringOver({
    "private/a.md": agent("name: a"),
    "repo/.claude/agents/more": link("/private"),
    "repo/.claude/agents/b.md": link("/private/a.md"),
    "home/.claude/agents/a.md": link("/private/a.md"),
  });
  expect(await importAgents([".claude/agents/more/a.md"], options).catch(({ code }) => code)).toBe(
    "import-skipped",
  );
  const refused = await importAgents(["."], options);
  expect([refused.agents, causes(refused)]).toEqual([[], { link: 1, unreadable: 1 }]);
  expect((await importAgents(["../home/.claude"], options)).agents).toHaveLength(1);
});

it("writes nothing where one of the paths does not exist", async () => {
  const { options, listing } = authoringOver({ "repo/a.md": agent("name: a") });
  const before = listing();
  expect([await codeOf(importAgents(["a.md", "absent"], options)), listing()]).toEqual([
    "import-skipped",
    before,
  ]);
});
