import { codeOf, FOLDER, link, PNG } from "@po-profiles/testing";
import { createProfileRuntime } from "@po-profiles/profile-runtime";
import { describe, expect, it } from "vitest";
import { authoringOver, REPO } from "./authoring.fixture.ts";
import { createPersona, initScope } from "./index.ts";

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

const TEAM = {
  [REPO]: ROOTS,
  "repo/agents/base/profile.md": "---\ntools: read, web\nmodelProfile: local\n---\nbase",
  "repo/agents/ada/profile.md": "---\nextends: base\nicon: i.png\ndescription: Ada's\nteam: docs\n---\nada",
  "repo/agents/ada/i.png": PNG,
};

it.each([false, true])(
  "gives a copy that stands alone and can be widened (personal: %s)",
  async (personal) => {
    const { tree, options } = authoringOver(TEAM);
    const inspect = async (profile) =>
      (await createProfileRuntime(options).inspectPersona({ profile })).persona;
    const { path } = await createPersona("bea", { ...options, from: "ada", personal });
    const { text, icon, description, allows, modelProfile } = await inspect("ada");
    expect(await inspect("bea")).toMatchObject({
      text,
      icon,
      description,
      allows,
      modelProfile,
      meta: { team: "docs" },
    });

    const file = `${path}/profile.md`;
    tree.fs.writeFileSync(file, tree.fs.readFileSync(file, "utf8").replace("read, web", "read, shell"));
    expect((await inspect("bea")).allows).toEqual({ edit: false, shell: true, web: false });
  },
);

it("leaves out an example that the copy could not reach, and says so", async () => {
  const { options, personas } = authoringOver({
    [REPO]: ROOTS,
    "repo/agents/a/profile.md": "---\nprefill: x\n---\na",
  });
  const { diagnostics } = await createPersona("b", { ...options, from: "a", personal: true });
  expect([diagnostics.map(({ message }) => message), (await personas())[1].prefill]).toEqual([
    [expect.stringContaining('leaves out the example "x"')],
    null,
  ]);
});

describe("a personal persona over a team's", () => {
  const resolve = (options, profile) => createProfileRuntime(options).resolve({ profile });

  it("wins under the same name, keeps the limits, and needs no further approval", async () => {
    const { tree, options } = authoringOver(TEAM);
    const { diagnostics } = await createPersona("ada", { ...options, extends: "ada", personal: true });
    expect([diagnostics, tree.read("home/.po/agents/ada/profile.md")]).toEqual([
      [],
      expect.stringContaining("extends: repository:ada"),
    ]);
    expect((await resolve(options, "ada")).persona).toMatchObject({
      text: "base\n\nada",
      source: { scope: "personal" },
      allows: { edit: false, shell: false, web: true },
    });
  });

  it("approves that one grant and no other", async () => {
    const { options } = authoringOver({
      ...TEAM,
      "home/.po/profiles.yaml": ROOTS,
      "home/.po/agents/other/profile.md": "---\nextends: repository:base\n---\n",
    });
    await createPersona("mine", { ...options, extends: "ada", personal: true });
    expect([(await resolve(options, "mine")).persona.name, await codeOf(resolve(options, "other"))]).toEqual([
      "mine",
      "approval-required",
    ]);
  });

  it("says how to select it where the repository's entry wins all the same", async () => {
    const { options } = authoringOver({
      [REPO]: "profiles: { a: { persona: agents/a } }",
      "repo/agents/a/SOUL.md": "a",
    });
    const { diagnostics } = await createPersona("a", { ...options, extends: "a", personal: true });
    expect(diagnostics).toMatchObject([{ code: "persona-shadowed", hint: "select yours as personal:a" }]);
  });
});

it.each([
  ["a parent that colleagues would lack", { extends: "mine" }, "invalid-option"],
  ["an unknown parent", { extends: "absent" }, "profile-not-found"],
  ["both a parent and an original", { extends: "ada", from: "ada" }, "invalid-option"],
  ["an unknown option", { persnal: true }, "invalid-option"],
])("refuses %s, and writes nothing", async (_, given, code) => {
  const { options, listing } = authoringOver({
    ...TEAM,
    "home/.po/profiles.yaml": ROOTS,
    "home/.po/agents/mine/SOUL.md": "m",
  });
  const before = listing();
  expect([await codeOf(createPersona("new", { ...options, ...given })), listing()]).toEqual([code, before]);
});

it("writes in the nearest .po of a monorepo, and init at the root leaves that scope alone", async () => {
  const { tree, options } = authoringOver({
    "repo/.git": FOLDER,
    "repo/web/.po": FOLDER,
    "repo/web/src": FOLDER,
  });
  const { path, editedCatalog } = await createPersona("ada", { ...options, cwd: tree.path("repo/web/src") });
  expect([path, editedCatalog]).toEqual([
    tree.path("repo/web/agents/ada"),
    tree.path("repo/web/.po/profiles.yaml"),
  ]);
  expect(await initScope(options)).toMatchObject({ addedRoots: ["agents"], found: 0 });
});
