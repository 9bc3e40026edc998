import { codeOf, DISKS, failureOf, FIFO, FOLDER, link, spyOn, slashed } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { HOME, personasOver, REPO, ROOTS } from "../personas.fixture.ts";

describe.each(DISKS)("root discovery on $disk", ({ treeOf }) => {
  const over = (spec, roots = "agents") =>
    personasOver({ [REPO]: `profiles: { roots: [${roots}] }`, ...spec }, { treeOf });

  it("makes a profile, with an empty env, of each direct child that holds a persona file", async () => {
    const { personas } = await over({
      "repo/agents/a/profile.md": "a",
      "repo/agents/b/SOUL.md": "b",
      "repo/agents/c/AGENTS.md": "c",
      "repo/agents/d/README.md": "d",
      "repo/agents/README.md": "e",
      "repo/agents/CLAUDE.md": link("README.md"),
    }).list();
    expect(personas).toMatchObject(
      ["a", "b", "c"].map((name) => ({ name, env: {}, source: { scope: "repository", kind: "discovered" } })),
    );
  });

  it("takes a root with a persona file as one profile, and says which children that passes over", async () => {
    const { personas, diagnostics } = await over({
      "repo/agents/AGENTS.md": "rules",
      "repo/agents/ada/SOUL.md": "ada",
    }).list();
    expect(personas).toMatchObject([{ name: "agents", text: "rules" }]);
    expect(diagnostics).toMatchObject([
      {
        code: "persona-passed-over",
        message: expect.stringContaining("ada"),
        hint: expect.stringContaining('"agents/*"'),
      },
    ]);
  });

  it("does not recurse, and says how to reach personas in category folders", async () => {
    const { personas, diagnostics } = await over({ "repo/agents/team/ada/SOUL.md": "ada" }).list();
    expect([personas, diagnostics]).toMatchObject([
      [],
      [{ code: "persona-passed-over", hint: expect.stringContaining('"agents/*"') }],
    ]);
  });

  it("warns of a persona file that an editor saved as .md.txt", async () => {
    expect((await over({ "repo/agents/ada/SOUL.md.txt": "ada" }).list()).codes).toEqual([
      "persona-passed-over",
    ]);
  });

  it("lets an inexact persona file make a root one profile only where it hides no child", async () => {
    expect(
      await over({ "repo/agents/agents.md": "notes", "repo/agents/ada/SOUL.md": "ada" }).names(),
    ).toEqual(["ada"]);
    expect(await over({ "repo/agents/soul.md": "one", "repo/agents/images": FOLDER }).names()).toEqual([
      "agents",
    ]);
  });

  it.each([
    ["absent", {}],
    ["a file", { "repo/agents": "" }],
    ["a dangling link", { "repo/agents": link("nothing") }],
  ])("fails for a root that is %s", async (_, spec) => {
    expect((await failureOf(over(spec).list())).diagnostics).toMatchObject([
      { code: "invalid-config", line: 1 },
    ]);
  });

  it.each([
    ["whose real path escapes the root", { "repo/agents/ada": link("../other") }],
    ["whose persona file escapes the root", { "repo/agents/ada/SOUL.md": link("../../other/SOUL.md") }],
    [
      "whose persona file links out of its folder",
      { "repo/agents/ada/SOUL.md": link("../shared.md"), "repo/agents/shared.md": "canary" },
    ],
  ])("ignores a candidate %s, with the remedy", async (_, spec) => {
    const { personas, diagnostics } = await over({ "repo/other/SOUL.md": "canary", ...spec }).list();
    expect([personas, diagnostics]).toMatchObject([
      [],
      [{ code: "persona-ignored", hint: expect.stringContaining("declare the target's folder as a root") }],
    ]);
  });

  it.each([
    ["a dangling link", { "repo/agents/ada/SOUL.md": link("nothing.md") }],
    ["a folder", { "repo/agents/ada/SOUL.md": FOLDER }],
    [
      "a link to a file that is not Markdown",
      { "repo/agents/ada/SOUL.md": link(".env"), "repo/agents/ada/.env": "canary" },
    ],
  ])("ignores a candidate whose SOUL.md is %s, with a warning", async (_, spec) => {
    expect(await over(spec).list()).toMatchObject({ personas: [], codes: ["persona-ignored"] });
  });

  it("follows links that stay inside the root and the persona's folder", async () => {
    const personas = over({
      "repo/agents/ada/SOUL.md": link("text/a.md"),
      "repo/agents/ada/text/a.md": "ada",
      "repo/agents/alias": link("ada"),
    });
    expect(await personas.textOf("alias")).toBe("ada");
  });

  it("makes a root of each match of *, and not of dot-folders", async () => {
    const spec = {
      "repo/agents/a/ada/SOUL.md": "x",
      "repo/agents/bea/SOUL.md": "x",
      "repo/agents/.old/cy/SOUL.md": "x",
    };
    expect(await over(spec, "agents/*").names()).toEqual(["ada", "bea"]);
    expect(await over(spec, "agents, agents/*").list()).toMatchObject({
      personas: [{ name: "ada" }, { name: "bea" }],
      codes: [],
    });
    expect(
      await over({ "repo/apps/a/agents/ada/SOUL.md": "x", "repo/apps/b": FOLDER }, "apps/*/agents").names(),
    ).toEqual(["ada"]);
  });

  it("is not multiplied by links that lead each * back to one folder", async () => {
    const spec = { "repo/d/a": link("."), "repo/d/b": link("."), "repo/d/team/ada/SOUL.md": "x" };
    expect(await over(spec, `d${"/*".repeat(18)}/team`).names()).toEqual(["ada"]);
  });

  it("warns of a * that matches nothing", async () => {
    expect((await over({}, "agents/*").list()).codes).toEqual(["root-unmatched"]);
  });

  it("lets the later of one file's roots win, and reports the loser with its path", async () => {
    const spec = { "repo/agents/a/ceo/SOUL.md": "a", "repo/agents/b/ceo/SOUL.md": "b" };
    const { persona, diagnostics } = await over(spec, "agents/*").resolve("ceo");
    expect([persona.text, diagnostics]).toMatchObject([
      "b",
      [{ code: "persona-shadowed", file: expect.stringMatching(/a[\\/]ceo$/) }],
    ]);
    expect(await over(spec, "agents/b, agents/a").textOf("ceo")).toBe("a");
  });

  it("starts a personal root at ~/.po, or at the home folder with ~/, which a repository may not use", async () => {
    const spec = {
      [HOME]: "profiles: { roots: [agents, ~/more] }",
      "home/.po/agents/a/SOUL.md": "a",
      "home/more/b/SOUL.md": "b",
    };
    expect(await over(spec, "").names()).toEqual(["a", "b"]);
    expect(await codeOf(over(spec, "~/more").list())).toBe("invalid-config");
  });

  it.each([
    ["~/.po", { "home/.po": link("/dot"), "dot/profiles.yaml": ROOTS, "dot/agents/ada/SOUL.md": "ada" }],
    [
      "profiles.yaml",
      { [HOME]: link("/dot/p.yaml"), "dot/p.yaml": ROOTS, "home/.po/agents/ada/SOUL.md": "ada" },
    ],
    ["~/.po/agents", { [HOME]: ROOTS, "home/.po/agents": link("/dot"), "dot/ada/SOUL.md": "ada" }],
  ])("works where %s is a link into dotfiles", async (_, spec) => {
    expect(await over(spec, "").textOf("ada")).toBe("ada");
  });
});

it("reads a hard-linked persona file", async () => {
  const personas = personasOver({ [REPO]: ROOTS, "repo/agents/ada": FOLDER, "dot/text": "ada" });
  personas.tree.fs.linkSync(personas.tree.path("dot/text"), personas.tree.path("repo/agents/ada/SOUL.md"));
  expect(await personas.textOf("ada")).toBe("ada");
});

it("gives a diagnostic at once for a FIFO named SOUL.md", async () => {
  const { diagnostics } = await personasOver({ [REPO]: ROOTS, "repo/agents/ada/SOUL.md": FIFO }).list();
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining("not a regular file") }]);
});

it("reads the personal file once when started in the home folder", async () => {
  const { tree, resolve } = personasOver({ [HOME]: ROOTS, "home/.po/agents/ada/SOUL.md": "ada" });
  const opened = [];
  const { persona } = await resolve("ada", {
    cwd: tree.path("home"),
    fs: spyOn(tree.fs, (call, path) => call === "openSync" && opened.push(path)),
  });
  expect([persona.source.scope, opened]).toEqual([
    "personal",
    [tree.path(HOME), tree.path("home/.po/agents/ada/SOUL.md")],
  ]);
});

it("resolves one discovered persona without touching the others", async () => {
  const { tree, resolve } = personasOver({
    [REPO]: ROOTS,
    "repo/agents/ada/SOUL.md": "ada",
    "repo/agents/other/SOUL.md": "other",
  });
  const touched = [];
  await resolve("ada", { fs: spyOn(tree.fs, (_, path) => touched.push(path)) });
  expect(touched.join()).not.toContain("other");
  expect(slashed(touched.join())).toContain("ada/SOUL.md");
});
