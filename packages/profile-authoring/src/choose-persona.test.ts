import { createProfileRuntime } from "@po-profiles/profile-runtime";
import { codeOf } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver, REPO } from "./authoring.fixture.ts";
import { usePersona } from "./index.ts";

const HOME = "home/.po/profiles.yaml";
const MINE = { "home/.po/agents/a/SOUL.md": "a", "home/.po/agents/b/SOUL.md": "b" };

it.each([
  ["block", "# mine\nprofiles: # all\n  roots: [agents] # here\n"],
  ["flow", "profiles: { roots: [agents] } # mine\n"],
  ["CRLF", "profiles:\r\n  # mine\r\n  roots: [agents]\r\n"],
])("sets, changes and clears the personal default, and leaves a %s file as it was", async (_, catalog) => {
  const { tree, options } = authoringOver({ ...MINE, [HOME]: catalog });
  for (const name of ["a", "b"]) {
    await usePersona(name, { ...options, personal: true });
    expect((await createProfileRuntime(options).resolve()).persona.text).toBe(name);
  }
  await usePersona(undefined, { ...options, personal: true });
  expect(tree.read(HOME)).toBe(catalog);
});

it("takes the user's own persona for their default, where a repository's hides it", async () => {
  const { options } = authoringOver({
    ...MINE,
    [HOME]: "profiles: { roots: [agents] }",
    [REPO]: "profiles: { roots: [agents] }",
    "repo/agents/a/SOUL.md": "theirs",
  });
  expect(await usePersona("a", { ...options, personal: true })).toEqual({
    selector: "personal:a",
    diagnostics: [],
  });
});

it("leaves a catalog in the flat form alone, which has no place for a default", async () => {
  const catalog = "profiles:\n  a: { persona: agents/a }\n";
  const { tree, options } = authoringOver({ ...MINE, [HOME]: catalog });
  expect([await codeOf(usePersona("a", { ...options, personal: true })), tree.read(HOME)]).toEqual([
    "write-failed",
    catalog,
  ]);
});

it("stores no choice outside a project", async () => {
  const { options } = authoringOver({ ...MINE, [HOME]: "profiles: { roots: [agents] }" });
  expect(await codeOf(usePersona("a", options))).toBe("invalid-option");
});

it("warns that a package's persona is missing from the rest of its repository, and says how to undo the choice there", async () => {
  const { tree, options } = authoringOver({
    "repo/.git/HEAD": "",
    "repo/web/.po/profiles.yaml": "profiles: { roots: [agents] }",
    "repo/web/agents/designer/SOUL.md": "d",
  });
  const { diagnostics } = await usePersona("designer", { ...options, cwd: tree.path("repo/web") });
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining("only in this part") }]);
  await expect(createProfileRuntime(options).resolve()).rejects.toThrow("forgets it");
});

it("leaves a file that is not UTF-8 alone, since saving it would destroy its other characters", async () => {
  const bytes = Buffer.from("# café\nprofiles: { roots: [agents], defaultProfile: a }\n", "latin1");
  const { tree, options } = authoringOver({ ...MINE, [HOME]: bytes });
  const code = await codeOf(usePersona(undefined, { ...options, personal: true }));
  expect([code, tree.fs.readFileSync(tree.path(HOME))]).toEqual(["invalid-config", bytes]);
});
