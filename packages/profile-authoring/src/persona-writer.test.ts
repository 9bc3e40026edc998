import { FOLDER, link } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver, REPO } from "./authoring.fixture.ts";
import { PersonaWriter } from "./persona-writer.ts";
import { openTarget } from "./target-scope.ts";

const HOME = "home/.po/profiles.yaml";
const FILES = new Map([["SOUL.md", "text"]]);

async function write(options, ...names) {
  const writer = await PersonaWriter.open(openTarget(options));
  for (const name of names) await writer.write(name, FILES);
  return writer;
}

it("makes each folder a persona as soon as it is written", async () => {
  const { options, names } = authoringOver();
  await write(options, "a", "b");
  expect(await names()).toEqual(["a", "b"]);
});

it.each([
  ["other personas", { "repo/agents/old/SOUL.md": "old" }, "roots: [agents]", ["a", "b", "old"]],
  ["other folders", { "repo/agents/lib/x.py": "" }, "roots: [agents]", ["a", "b"]],
  ["house rules", { "repo/agents/AGENTS.md": "rules" }, "roots: [agents/*]", ["a", "b"]],
])("declares one root where there is no catalog, beside %s", async (_, spec, roots, listed) => {
  const { tree, options, names } = authoringOver(spec);
  for (const name of ["a", "b"]) await (await write(options, name)).finish();
  expect([tree.read(REPO), await names()]).toEqual([expect.stringContaining(roots), listed]);
});

it.each([
  ["the flat form", "profiles:\n  x: { persona: agents/x }\n"],
  ["a catalog that leaves a folder out", "profiles: { roots: [agents/x] }"],
])("completes a cut-short run, and brings in no other folder, with %s", async (_, catalog) => {
  const { options, names } = authoringOver({
    [REPO]: catalog,
    "repo/agents/x/SOUL.md": "x",
    "repo/agents/draft/SOUL.md": "draft",
  });
  await write(options, "a");
  await (await write(options, "a", "b")).finish();
  expect(await names()).toEqual(["a", "b", "x"]);
});

it.each([
  ["elsewhere", { [HOME]: "profiles: { roots: [~/clone/team] }", "home/clone/team": FOLDER }],
  ["linked", { [HOME]: "profiles: { roots: [team] }", "home/.po/team": link("/clone"), clone: FOLDER }],
  [
    "in ~/.po",
    { [HOME]: "profiles: { roots: [c/team] }", "home/.po/c/team": FOLDER, "home/.po/c/.git": FOLDER },
  ],
])("writes a personal persona in ~/.po/agents where the only root is a clone (%s)", async (_, spec) => {
  const { tree, options, personas } = authoringOver(spec);
  await (await write({ ...options, personal: true }, "a")).finish();
  expect(await personas()).toMatchObject([{ source: { path: tree.path("home/.po/agents/a") } }]);
});

it.each(["agents", "team"])("writes through stow's link to %s", async (root) => {
  const { tree, options, names } = authoringOver({
    [HOME]: link("/dot/.po/profiles.yaml"),
    [`home/.po/${root}`]: link(`/dot/.po/${root}`),
    "dot/.po/profiles.yaml": `profiles: { roots: [${root}] }`,
    [`dot/.po/${root}`]: FOLDER,
  });
  await (await write({ ...options, personal: true }, "a")).finish();
  expect([tree.read(`dot/.po/${root}/a/SOUL.md`), await names()]).toEqual(["text", ["a"]]);
});

it("says where to move a new folder that the user's dotfiles would lack", async () => {
  const { tree, options } = authoringOver({
    "dots/profiles.yaml": "profiles: { roots: [agents] }",
    "home/.po/profiles.yaml": link("/dots/profiles.yaml"),
    "home/.po/agents": FOLDER,
  });
  const writer = await PersonaWriter.open(openTarget({ ...options, personal: true }));
  await writer.write("a", new Map([["SOUL.md", "a"]]));
  expect((await writer.finish()).diagnostics).toMatchObject([
    { hint: expect.stringContaining(tree.path("dots/agents")) },
  ]);
});
