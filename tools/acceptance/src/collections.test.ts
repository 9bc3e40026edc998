import { execFileSync } from "node:child_process";
import { realTree, runCommand } from "@po-profiles/testing";
import { expect, it } from "vitest";

// An archive of two public, MIT-licensed collections: will-assistant/openclaw-agents at 2c04d54, and pythias/dprofile at 9651dc6.
const ARCHIVE = process.env.PO_PROFILES_CORPUS;

it.runIf(ARCHIVE).each([
  ["openclaw-agents", "agents/*", 216, ["bob-ross"]],
  ["dprofile", "profiles", 26, []],
])("finds the personas of %s", async (collection, root, count, shadowed) => {
  const tree = realTree();
  execFileSync("tar", ["-xzf", ARCHIVE, "-C", tree.root]);
  const run = async (...args) => (await runCommand(tree, args, { cwd: tree.path(collection) })).stdout;

  expect(await run("init")).toContain(
    `the root ${root}.\nThat reaches ${count + shadowed.length} persona folders`,
  );
  const { personas, diagnostics } = JSON.parse(await run("list", "--json"));
  expect(personas).toHaveLength(count);
  expect(diagnostics.map(({ code, file }) => [code, file.split("/").at(-1)])).toEqual(
    shadowed.map((name) => ["persona-shadowed", name]),
  );
  expect(await run("prompt", personas[0].name)).toBe(`${personas[0].text}\n`);
});
