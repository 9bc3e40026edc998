import { codeOf, failureOf, FOLDER, link, spyOn, slashed } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { agent, collectionOf, FILE, stageOver } from "./collections.fixture.ts";

const A = agent("x");

describe("what is a persona", () => {
  it.each([
    ["x/a.md", A],
    ["x/a.agent.md", "---\ndescription: d\n---\nText"],
    ["a.toml", 'name = "x"\ndeveloper_instructions = "Text"'],
    ["a/SOUL.md", "Text"],
    ["a/profile.md", "Text"],
    ["a/system.md", "Text"],
    ["a/AGENTS.md", A],
    ["agents/a/AGENTS.md", "Text"],
    ["agents/docs/a.md", A],
    ["plugins/docs/agents/a.md", A],
    [".claude/agents/a.md", A],
    [".github/agents/a.agent.md", A],
    [".opencode/agent/a.md", A],
  ])("takes %s", async (path, text) => {
    expect(await collectionOf({ [path]: text }).names()).toEqual(["c/a"]);
  });

  it.each([
    [{ "a.md": "No header" }],
    [{ "a.md": "---\ntitle: A page\n---\nText" }],
    [{ "pyproject.toml": 'name = "x"\ndescription = "d"' }],
    [{ "AGENTS.md": "House rules", "a/AGENTS.md": "House rules", "agents/AGENTS.md": "House rules" }],
    [{ "README.md": A, "README.zh-CN.md": A, "README_ja.md": A, "x/readme.md": A, "TEAM.md": A }],
    [{ "s/SKILL.md": A, "s/agents/a.md": A, "s/b/SOUL.md": A }],
    [
      Object.fromEntries(
        ["commands", "skills", "instructions", "rules", "hooks", "docs"].map((name) => [
          `x/${name}/y/a.md`,
          A,
        ]),
      ),
    ],
    [
      {
        ".github/ISSUE_TEMPLATE/bug.md": A,
        ".claude/commands/a.md": A,
        ".trash/agents/a.md": A,
        "node_modules/a.md": A,
      },
    ],
  ])("leaves %j", async (files) => {
    expect(await collectionOf(files).list()).toMatchObject({ personas: [], diagnostics: [] });
  });

  it("takes agents whose names only look like those that it leaves", async () => {
    const files = {
      "readme-generator.md": A,
      "AI工程师.md": A,
      "QA.agent.md": A,
      "agents/skill.md": A,
      "agents/system.md": A,
    };
    expect(await collectionOf(files).names()).toEqual([
      "c/AI工程师",
      "c/QA",
      "c/readme-generator",
      "c/skill",
      "c/system",
    ]);
  });

  it("reads only the paths that are named, even those that it would leave", async () => {
    const files = {
      "a.md": A,
      "docs/team/b.md": A,
      "docs/team/hooks/c.md": A,
      ".own/d.md": A,
      "x/e.md": A,
      "x/f.md": A,
    };
    expect(await collectionOf(files, { paths: ["./docs/team/", ".own", "x\\e.md"] }).names()).toEqual([
      "c/b",
      "c/d",
      "c/e",
    ]);
  });

  it("takes a folder named agents for one, unless it is a clone of that name", async () => {
    const names = (more) =>
      stageOver({
        [FILE]: "collections: { c: { folder: agents } }",
        "repo/agents/docs/a.md": A,
        ...more,
      }).names();
    expect([await names({}), await names({ "repo/agents/.git": FOLDER })]).toEqual([["c/a"], []]);
  });

  it("joins a folder's files and the includes that are present, without any header", async () => {
    const { select, names } = collectionOf(
      {
        "a/SOUL.md": agent("Ada", "Soul."),
        "a/AGENTS.md": "---\ntools: Read\n---\nRules.",
        "a/identity.md": agent("other", "Identity."),
        "a/user.md": "Not sent.",
        "b/SOUL.md": "Only.",
      },
      { include: ["identity.md"] },
    );
    expect(await select("c/a")).toMatchObject({
      displayName: "Ada",
      text: "Soul.\n\nRules.\n\nIdentity.",
      allows: { edit: false },
    });
    expect([(await select("c/b")).text, await names()]).toEqual(["Only.", ["c/a", "c/b"]]);
  });

  it("lets a collection's persona extend one of the same collection, and none of the user's", async () => {
    const { tree, select } = collectionOf({
      "base/SOUL.md": "Base.",
      "a/profile.md": "---\nextends: base\n---\nA.",
      "b/profile.md": "---\nextends: secret\n---\nB.",
    });
    tree.write({
      "repo/.po/profiles.yaml": "profiles: { roots: [agents] }",
      "repo/agents/secret/SOUL.md": "Secret.",
    });
    expect([(await select("c/a")).text, await codeOf(select("c/b"))]).toEqual([
      "Base.\n\nA.",
      "invalid-persona",
    ]);
  });
});

describe("names", () => {
  const FILES = {
    "plugins/unit/agents/debugger.md": agent("x", "unit"),
    "plugins/web/agents/debugger.md": agent("x", "web"),
    "plugins/web/agents/tester.md": agent("x", "tester"),
    "plugins/web/commands/tester.md": agent("x", "command"),
    "plugins/web/notes/tester.md": "No header",
    "writer.md": agent("x", "top"),
    "old/writer.md": agent("x", "old"),
  };

  it("lists the shortest, and keeps the whole path as the selector", async () => {
    expect((await collectionOf(FILES).list()).personas.map(({ name, selector }) => [name, selector])).toEqual(
      [
        ["c/old/writer", "c/old/writer"],
        ["c/tester", "c/plugins/web/tester"],
        ["c/unit/debugger", "c/plugins/unit/debugger"],
        ["c/web/debugger", "c/plugins/web/debugger"],
        ["c/writer", "c/writer"],
      ],
    );
  });

  it.each([
    ["c/tester", "tester"],
    ["c/web/tester", "tester"],
    ["c/plugins/unit/debugger", "unit"],
    ["c/plugins/unit/agents/debugger.md", "unit"],
    ["c/writer", "top"],
  ])("selects by %s", async (name, text) => {
    expect((await collectionOf(FILES).select(name)).text).toBe(text);
  });

  it("lists the choices for a name that fits several", async () => {
    expect((await failureOf(collectionOf(FILES).select("c/debugger"))).diagnostics[0]).toMatchObject({
      code: "profile-ambiguous",
      hint: "choose one of c/unit/debugger, c/web/debugger",
    });
  });

  it("loses none of those that have one whole name", async () => {
    const paths = ["a.agent.md", "a.md", "a/SOUL.md", "agents/a.md"];
    const { list, select } = collectionOf(Object.fromEntries(paths.map((path) => [path, agent("x", path)])));
    expect((await list()).personas.map(({ name, text }) => [name, text])).toEqual(
      paths.map((path) => [`c/${path}`, path]),
    );
    expect(await codeOf(select("c/a"))).toBe("profile-ambiguous");
  });

  it("gives a broken persona's name to no other, and only warns of it", async () => {
    const { select, list, check } = collectionOf({ "a.md": "---\nname: [\n---\nText", "old/a.md": A });
    expect(await codeOf(select("c/a"))).toBe("invalid-persona");
    expect(await list()).toMatchObject({
      personas: [{ name: "c/old/a" }],
      diagnostics: [{ code: "persona-ignored" }],
    });
    expect(await check()).toMatchObject([{ code: "persona-ignored", severity: "warning" }]);
  });

  it("only warns of an empty folder persona, which its user cannot mend", async () => {
    expect(await collectionOf({ "a/system.md": "\n" }).check()).toMatchObject([{ severity: "warning" }]);
  });

  it("lets an entry with that exact name win", async () => {
    const { tree, select } = collectionOf(FILES);
    tree.write({
      "repo/.po/profiles.yaml": "profiles: { entries: { c/debugger: { persona: agents/mine } } }",
      "repo/agents/mine/SOUL.md": "mine",
    });
    expect((await select("c/debugger")).text).toBe("mine");
  });
});

describe("a folder", () => {
  const OUTSIDE = {
    [FILE]: "collections: { far: { folder: ~/far }, gone: { folder: gone } }",
    "repo/.po/profiles.yaml": "profiles: { roots: [agents] }",
    "repo/agents/own/SOUL.md": "own",
    "home/far/a.md": A,
  };

  it("outside the repository is a grant, is unread until then, and fails only what selects from it", async () => {
    const touched = [];
    const fs = (real) => spyOn(real, (call, path) => /readdir|open/.test(call) && touched.push(path));
    const { tree, select, grants, list } = stageOver(OUTSIDE, { fs });
    expect(await grants()).toEqual([
      { kind: "folder", file: tree.path(FILE), target: tree.path("home/far") },
    ]);
    expect([await codeOf(select("far/a")), await codeOf(select("gone/a"))]).toEqual([
      "approval-required",
      "collection-missing",
    ]);
    expect(await list()).toMatchObject({
      personas: [{ name: "own" }],
      diagnostics: [{ code: "approval-required" }, { code: "collection-missing" }],
    });
    expect(touched.filter((path) => path.includes("/far"))).toEqual([]);
    expect(await stageOver(OUTSIDE, { isApproved: () => true }).names()).toEqual(["far/a", "own"]);
  });

  it("of the user's own needs no approval", async () => {
    const spec = {
      "home/.po/collections.yaml": "collections: { mine: { folder: ~/.claude/agents } }",
      "home/.claude/agents/a.md": A,
    };
    expect((await stageOver(spec).select("mine/a")).source).toMatchObject({
      scope: "personal",
      kind: "collection",
    });
  });

  it("follows no link out of itself, to another kind of file, or in a circle", async () => {
    const { tree, list } = collectionOf({
      "real/a.md": A,
      alias: link("real"),
      "real/loop": link(".."),
      "b.md": link("/private/b.md"),
      more: link("/private"),
      ".env": "KEY=secret",
      "d/SOUL.md": link("../.env"),
    });
    tree.write({ "private/b.md": A });
    const { personas, diagnostics } = await list();
    expect(personas.map(({ selector }) => selector)).toEqual(["c/real/a"]);
    expect(diagnostics.map(({ file }) => file.split("/c/")[1]).toSorted()).toEqual([
      "b.md",
      "d/SOUL.md",
      "more/",
    ]);
  });

  it("is refused past the limit of depth", async () => {
    const { message } = await failureOf(collectionOf({ [`${"x/".repeat(33)}a.md`]: A }).select("c/a"));
    expect(message).toContain("more than 32 deep");
  });

  it("does not take a passing fault for absence", async () => {
    const fs = (real) =>
      spyOn(real, (call, path) => {
        if (call === "openSync" && slashed(path).endsWith("/c/a.md"))
          throw Object.assign(new Error("EIO"), { code: "EIO" });
      });
    await expect(collectionOf({ "a.md": A, "old/a.md": A }, {}, { fs }).select("c/a")).rejects.toMatchObject({
      reason: "io",
    });
  });
});
