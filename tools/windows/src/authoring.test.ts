import { expect, it } from "vitest";
import { REPO, ROOTS, windowsTree } from "./windows.fixture.ts";

it("writes a catalog that holds no backslash, so that a team on any system can share it", async () => {
  const tree = windowsTree({
    "repo/team/personas/ada/SOUL.md": "Ada.",
    "repo/.claude/agents/reviewer.md": "---\r\nname: reviewer\r\n---\r\nYou review.\r\n",
  });
  await tree.po(["init"]);
  await tree.po(["new", "copy", "--from", "ada"]);
  await tree.po(["import", ".claude\\agents"]);
  expect(tree.read(REPO)).toContain("team/personas");
  expect(tree.read(REPO)).not.toContain("\\");
  const { personas } = JSON.parse(await tree.po(["list", "--json"]));
  expect(personas.map(({ name, text }) => `${name}: ${text}`)).toEqual([
    "ada: Ada.",
    "copy: Ada.",
    "reviewer: You review.",
  ]);
});

it("keeps the CRLF line ends of a catalog that it adds to", async () => {
  const tree = windowsTree({ [REPO]: "# Ours\r\nprofiles:\r\n  defaultProfile: ada\r\n" });
  await tree.po(["new", "ada"]);
  expect(tree.read(REPO)).toContain("agents");
  expect(tree.read(REPO)).not.toMatch(/[^\r]\n/);
});

it.each(["nul", "ada.", "a:b"])(
  "refuses to create %s, which Windows cannot hold as a folder",
  async (name) => {
    const tree = windowsTree({ [REPO]: ROOTS, "repo/agents/.gitkeep": "" });
    expect((await tree.command(["new", name])).stderr).toContain("hint:");
    expect(tree.fs.readdirSync(tree.path("repo/agents"))).toEqual([".gitkeep"]);
  },
);

it("creates, edits and binds an example, and leaves no temporary file", async () => {
  const tree = windowsTree();
  await tree.po(["prefill", "create", "brief", "--user", "Why?", "--assistant", "So."]);
  await tree.po(["prefill", "edit", "brief", "--assistant", 'Line "one"\n100% é']);
  await tree.po(["prefill", "default", "brief"]);
  const { prefill } = await tree.evaluate("return po.createProfileRuntime().resolve()");
  expect(prefill.profile.assistantText).toBe('Line "one"\n100% é');
  expect(
    tree.fs
      .readdirSync(tree.path("home/.po"), { recursive: true })
      .filter((name) => /\.(tmp|lock)$/.test(name)),
  ).toEqual([]);
});

it("keeps the choice of use outside the repository, until it is cleared", async () => {
  const tree = windowsTree({ [REPO]: ROOTS, "repo/agents/ada/SOUL.md": "Ada." });
  const choices = () => tree.fs.readdirSync(tree.path("home/AppData/Local/po/choices"));
  await tree.po(["use", "ada"]);
  expect([await tree.po(["prompt"], { cwd: "repo/agents" }), choices().length]).toEqual(["Ada.\n", 1]);
  await tree.po(["use", "--clear"]);
  expect(choices()).toEqual([]);
});

it("adds folders as collections, and names their personas with forward slashes", async () => {
  const agent = (text) => `---\r\nname: debugger\r\n---\r\n${text}\r\n`;
  const tree = windowsTree({
    "repo/vendor/pack/unit/agents/debugger.md": agent("Unit."),
    "repo/vendor/pack/web/agents/debugger.md": agent("Web."),
    "repo/vendor/pack/docs/guide.md": agent("No persona."),
    "home/.claude/agents/mine.md": agent("Mine."),
  });
  await tree.po(["add", ".\\vendor\\pack"]);
  await tree.po(["add", tree.at("home/.claude/agents"), "--as", "own", "--personal"]);
  expect(tree.read("repo/.po/collections.yaml") + tree.read("home/.po/collections.yaml")).not.toContain("\\");
  const { personas } = JSON.parse(await tree.po(["list", "--json"]));
  expect(personas.map(({ name }) => name)).toEqual(["own/mine", "pack/unit/debugger", "pack/web/debugger"]);
  expect(await tree.po(["prompt", "pack/web/debugger"])).toBe("Web.\n");
});
