import { codeOf, DISKS, failureOf, FOLDER, link } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { entry, HOME, personasOver, REPO } from "../personas.fixture.ts";

describe.each(DISKS)("an explicit entry on $disk", ({ treeOf }) => {
  const over = (spec) => personasOver({ "repo/other/SOUL.md": "canary", ...spec }, { treeOf });

  it("resolves from the repository root, or from ~/.po, to any depth of agents/", async () => {
    const personas = over({
      [REPO]: entry("a", "agents/x/y"),
      "repo/agents/x/y/SOUL.md": "a",
      [HOME]: entry("b"),
      "home/.po/agents/b/SOUL.md": "b",
    });
    expect((await personas.list()).personas).toMatchObject([
      {
        text: "a",
        source: { scope: "repository", kind: "explicit", path: personas.tree.path("repo/agents/x/y") },
      },
      { text: "b", source: { scope: "personal", kind: "explicit" } },
    ]);
  });

  it("may be inside a root of the same file, but not of the other", async () => {
    const spec = { "repo/team/deep/a/SOUL.md": "a" };
    expect(
      await over({
        ...spec,
        [REPO]: "profiles: { roots: [team], entries: { a: { persona: team/deep/a } } }",
      }).textOf("a"),
    ).toBe("a");
    expect(
      await codeOf(
        over({
          ...spec,
          [REPO]: entry("a", "team/deep/a"),
          [HOME]: "profiles: { roots: [../../repo/team] }",
        }).resolve("a"),
      ),
    ).toBe("invalid-config");
  });

  it("may link to a folder that is declared as a root", async () => {
    const personas = over({
      [REPO]: "profiles: { roots: [other], entries: { a: { persona: agents/a } } }",
      "repo/agents/a": link("../other"),
    });
    expect(await personas.textOf("a")).toBe("canary");
  });

  it.each([
    ["is outside every allowed folder", "other", {}, "invalid-config"],
    ["leaves agents/ with ..", "agents/../other", {}, "invalid-config"],
    [
      "is in a sibling whose name starts with agents",
      "agents2/a",
      { "repo/agents2/a/SOUL.md": "a" },
      "invalid-config",
    ],
    [
      "is inside only by its real path",
      "way/a",
      { "repo/way": link("agents"), "repo/agents/a/SOUL.md": "a" },
      "invalid-config",
    ],
    [
      "is a link out of the allowed folder",
      "agents/a",
      { "repo/agents/a": link("../other") },
      "invalid-config",
    ],
    ["does not exist", "agents/a", {}, "invalid-config"],
    ["is a file", "agents/a", { "repo/agents/a": "" }, "invalid-config"],
    [
      "has a file that links out of its folder",
      "agents/a",
      { "repo/agents/a/SOUL.md": link("../b/SOUL.md") },
      "invalid-persona",
    ],
    ["has no persona file", "agents/a", { "repo/agents/a": FOLDER }, "invalid-persona"],
    ["has no text", "agents/a", { "repo/agents/a/SOUL.md": " \n" }, "invalid-persona"],
  ])("fails loading, whichever name is asked for, where it %s", async (_, path, spec, code) => {
    const personas = over({
      [REPO]: `profiles: { a: { persona: ${path} }, b: { persona: agents/b } }`,
      "repo/agents/b/SOUL.md": "b",
      ...spec,
    });
    for (const call of [
      () => personas.resolve("a"),
      () => personas.resolve("b"),
      personas.resolve,
      personas.list,
    ])
      expect(await codeOf(call)).toBe(code);
    expect((await personas.check()).codes).toEqual([code]);
  });

  it("is validated even where a higher entry shadows it", async () => {
    expect(
      (
        await failureOf(
          over({ [HOME]: entry("a"), [REPO]: entry("a"), "repo/agents/a/SOUL.md": "a" }).resolve("a"),
        )
      ).message,
    ).toContain("home");
  });
});
