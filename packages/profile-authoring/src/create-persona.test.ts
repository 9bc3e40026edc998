import { codeOf, FOLDER, link, PNG } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver, REPO } from "./authoring.fixture.ts";
import { createPersona } from "./index.ts";

const ROOTS = "profiles: { roots: [agents] }";

it.each([
  ["an empty folder", {}, "agents/ada"],
  ["a root of another name", { [REPO]: "profiles: { roots: [team] }", "repo/team": FOLDER }, "team/ada"],
  ["a * root", { [REPO]: "profiles: { roots: [agents/*] }", "repo/agents/x/b/SOUL.md": "b" }, "agents/ada"],
  ["a root that git did not keep because it was empty", { [REPO]: ROOTS }, "agents/ada"],
  ["house rules in agents/", { [REPO]: ROOTS, "repo/agents/AGENTS.md": "rules" }, "agents/ada"],
  [
    "the flat form",
    { [REPO]: "profiles:\n  b:\n    persona: agents/b\n", "repo/agents/b/SOUL.md": "b" },
    "agents/ada",
  ],
])("creates a persona that resolves, beside %s", async (_, spec, path) => {
  const { tree, options, personas } = authoringOver(spec);
  await createPersona("ada", options);
  expect((await personas()).find(({ name }) => name === "ada")).toMatchObject({
    text: "You are ada.",
    source: { path: tree.path(`repo/${path}`) },
  });
});

it.each(["true", "007", "研究員"])("keeps the name %s a string", async (name) => {
  const { options, personas } = authoringOver();
  await createPersona(name, { ...options, personal: true });
  expect(await personas()).toMatchObject([{ name, displayName: name, source: { scope: "personal" } }]);
});

it.each([
  ["../ada", {}, "invalid-option"],
  ["nul", {}, "invalid-option"],
  ["ada", { [REPO]: ROOTS, "repo/agents/Ada/SOUL.md": "Ada" }, "already-exists"],
  ["SOUL.md", {}, "invalid-option"],
  ["ada", { [REPO]: ROOTS, "repo/agents/ada/notes.txt": "mine" }, "already-exists"],
  [
    "ada",
    { [REPO]: "profiles: { roots: [team] }", "repo/team/x/README.md": "", "repo/team/ada/SOUL.md": "ada" },
    "already-exists",
  ],
  ["ada", { [REPO]: "[" }, "invalid-config"],
  ["ada", { [REPO]: ROOTS, "repo/agents": link("/private"), private: FOLDER }, "write-failed"],
])("refuses %s and writes nothing (case %#)", async (name, spec, code) => {
  const { options, listing } = authoringOver(spec);
  const before = listing();
  expect([await codeOf(createPersona(name, options)), listing()]).toEqual([code, before]);
});

it("copies the files that make up a persona, under the new name, and no others", async () => {
  const profile = "---\nname: Ada # shown\nicon: i.png\ninclude: sub/x.md\n---\none";
  const { tree, options, personas } = authoringOver({
    [REPO]: ROOTS,
    "repo/agents/ada/profile.md": profile,
    "repo/agents/ada/sub/x.md": "two",
    "repo/agents/ada/i.png": PNG,
    "repo/agents/ada/MEMORY.md": "private",
  });
  await createPersona("bea", { ...options, from: "ada", personal: true });
  const [ada, bea] = await personas();
  expect(bea).toMatchObject({ displayName: "bea", text: ada.text, icon: ada.icon });
  expect([
    tree.read("home/.po/agents/bea/profile.md"),
    tree.fs.existsSync(tree.path("home/.po/agents/bea/MEMORY.md")),
  ]).toEqual([profile.replace("Ada", "bea"), false]);
});

it("does not let a copied persona's icon path choose where a file is written", async () => {
  const { options, listing } = authoringOver({
    [REPO]: "profiles: { roots: [t/agents] }",
    "repo/t/agents/a/profile.md": "---\nicon: ../../planted\n---\ntext",
    "repo/t/agents/a/i.png": PNG,
    "repo/t/planted": link("agents/a/i.png"),
  });
  const before = listing();
  expect([await codeOf(createPersona("b", { ...options, from: "a", personal: true })), listing()]).toEqual([
    "invalid-persona",
    before,
  ]);
});

it("does not break a catalog's hard link, and says what to add by hand", async () => {
  const { tree, options } = authoringOver({ [REPO]: "profiles:\n" });
  tree.fs.linkSync(tree.path(REPO), tree.path("twin.yaml"));
  expect(await createPersona("ada", options)).toMatchObject({
    path: tree.path("repo/agents/ada"),
    diagnostics: [{ code: "write-failed", hint: "add agents to its roots" }],
  });
  expect(tree.read(REPO)).toBe("profiles:\n");
});

it("does not copy a persona into a scope where its parent would be out of reach", async () => {
  const { options } = authoringOver({
    [REPO]: ROOTS,
    "repo/agents/base/SOUL.md": "base",
    "repo/agents/ada/profile.md": "---\nname: A\nextends: base\n---\n",
  });
  expect(await codeOf(createPersona("bea", { ...options, from: "ada", personal: true }))).toBe(
    "invalid-persona",
  );
});
