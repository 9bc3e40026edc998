import { DISKS, link, PNG } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { entry, HOME, personasOver, REPO, ROOTS } from "../personas.fixture.ts";

const STOW = "home/dotfiles/po/.po";
const PROFILE = "---\nicon: face.png\ninclude: style.md\n---\nada";
const FILES = { "profile.md": PROFILE, "face.png": PNG, "style.md": "style" };
const under = (folder, node = (_name, content) => content) =>
  Object.fromEntries(
    Object.entries(FILES).map(([name, content]) => [`${folder}/${name}`, node(name, content)]),
  );
const WHOLE = { personas: [{ text: "ada\n\nstyle", icon: expect.stringMatching(/^data:/) }], codes: [] };

describe.each(DISKS)("links below ~/.po, on $disk", ({ treeOf }) => {
  const over = (spec) => personasOver(spec, { treeOf });
  const stowed = (catalog) => ({
    [HOME]: link(`/${STOW}/profiles.yaml`),
    [`${STOW}/profiles.yaml`]: catalog,
    ...under(`${STOW}/agents/ada`),
  });

  describe.each([
    ["a root", ROOTS],
    ["an entry", entry("ada")],
  ])("with %s", (_, catalog) => {
    it("follow stow's link for each persona folder", async () => {
      const spec = { ...stowed(catalog), "home/.po/agents/ada": link(`/${STOW}/agents/ada`) };
      expect(await over(spec).list()).toMatchObject(WHOLE);
      expect(await over(spec).textOf("ada")).toBe("ada\n\nstyle");
    });

    it("follow stow's link for each file", async () => {
      const links = under("home/.po/agents/ada", (name) => link(`/${STOW}/agents/ada/${name}`));
      expect(await over({ ...stowed(catalog), ...links }).list()).toMatchObject(WHOLE);
    });
  });

  it("follow links into a store once the remedy is applied", async () => {
    const personas = over({
      [HOME]: ROOTS,
      ...under("store/x"),
      ...under("home/.po/agents/ada", (name) => link(`/store/x/${name}`)),
    });
    const [{ message, hint }] = (await personas.list()).diagnostics;
    expect([message, hint]).toEqual([
      expect.stringContaining(personas.tree.path("store/x/profile.md")),
      expect.stringContaining("followLinksInto"),
    ]);
    personas.tree.write({ "home/.po/config.yaml": `followLinksInto: [${personas.tree.path("store")}]` });
    expect(await personas.list()).toMatchObject(WHOLE);
  });

  it.each([
    ["a private note", { "home/.po/agents/got/SOUL.md": link("/home/notes/private.md") }],
    ["another place in the dotfiles", { "home/.po/agents/got/SOUL.md": link(`/${STOW}/private.md`) }],
    [
      "a private note, from a stowed folder",
      {
        "home/.po/agents/got": link(`/${STOW}/agents/got`),
        [`${STOW}/agents/got/SOUL.md`]: link("/home/notes/private.md"),
      },
    ],
    [
      "a neighbour, by an include with ..",
      {
        "home/.po/agents/got": link(`/${STOW}/agents/got`),
        [`${STOW}/agents/got/profile.md`]: "---\ninclude: ../../private.md\n---\nx",
      },
    ],
  ])("still refuse a persona that reaches for %s", async (_, spec) => {
    const result = await over({
      ...stowed(ROOTS),
      "home/notes/private.md": "canary",
      [`${STOW}/private.md`]: "canary",
      ...spec,
    }).list();
    expect([result.personas, result.diagnostics[0].message]).toEqual([
      [],
      expect.stringContaining("leads outside"),
    ]);
  });

  it("are never widened by, or for, a repository", async () => {
    const result = await over({
      [HOME]: ROOTS,
      [REPO]: ROOTS,
      "home/.po/config.yaml": "followLinksInto: [~/store]",
      "repo/.po/config.yaml": "followLinksInto: [/, ~/notes]",
      "home/store/a.md": "canary",
      "home/notes/a.md": "canary",
      "home/.po/agents/mine/SOUL.md": link("/home/notes/a.md"),
      "repo/agents/theirs/SOUL.md": link("/home/store/a.md"),
    }).list();
    expect(result).toMatchObject({ personas: [], codes: ["persona-ignored", "persona-ignored"] });
  });
});
