import { codeOf, example, FOLDER, link, placesIn, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { openExampleLibrary } from "./index.ts";

const MINE = "home/.po/prefills";
const DOT = "dot/.po/prefills";
const STOWED = {
  "home/.po/profiles.yaml": link("/dot/.po/profiles.yaml"),
  "dot/.po/profiles.yaml": "profiles: {}",
  ...example(DOT, "a"),
  [`${DOT}/config.json`]: '{"schemaVersion":2}',
};

it.each([
  ["folder", ["config.json", "a"]],
  ["file", ["config.json", "a/profile.json", "a/user.md", "a/assistant.md"]],
])("writes through stow's %s links, and leaves them links", async (_, names) => {
  const links = names.map((name) => [`${MINE}/${name}`, link(`/${DOT}/${name}`)]);
  const tree = realTree({ ...STOWED, ...Object.fromEntries(links) });
  const edits = await openExampleLibrary(placesIn(tree));
  await edits.change(await edits.example("a"), { userText: "edited" });
  await edits.setDefault("a");
  expect([
    tree.read(`${DOT}/a/user.md`),
    JSON.parse(tree.read(`${DOT}/config.json`)).defaultProfileId,
  ]).toEqual(["edited", "a"]);
  expect(links.filter(([path]) => !tree.fs.lstatSync(tree.path(path)).isSymbolicLink())).toEqual([]);
});

it("writes through no other link", async () => {
  const tree = realTree({
    ...STOWED,
    [`${MINE}/config.json`]: link("/other.json"),
    "other.json": '{"schemaVersion":1}',
  });
  expect(await codeOf((await openExampleLibrary(placesIn(tree))).setDefault(null))).toBe("write-failed");
  expect(tree.read("other.json")).toBe('{"schemaVersion":1}');
});

it("creates in a repository's nearest library, edits in the one that has the example, and never leaves it", async () => {
  const tree = realTree({
    "repo/.git": FOLDER,
    ...example("repo/.po/prefills", "a"),
    "repo/web/.po": FOLDER,
    "repo/out/.po": link("/home"),
    home: FOLDER,
  });
  const open = (folder) => openExampleLibrary({ ...placesIn(tree), cwd: tree.path(folder) }, "repository");
  const edits = await open("repo/web");
  const original = await edits.example("a");
  const copy = { kind: "create", profile: { ...original, id: "b" } };
  await edits.change(original, { userText: "edited" });
  await edits.save(copy);
  expect([tree.read("repo/.po/prefills/a/user.md"), tree.read("repo/web/.po/prefills/b/user.md")]).toEqual([
    "edited",
    "Question of a",
  ]);
  expect([await codeOf((await open("repo/out")).save(copy)), tree.fs.readdirSync(tree.path("home"))]).toEqual(
    ["write-failed", []],
  );
});
