import { codeOf, failureOf } from "@po-profiles/testing";
import { expect, it, vi } from "vitest";
import { agent, cloneOf, FILE, stored, withUpstream } from "./collections.fixture.ts";
import { addCollection, installCollections, listCollections, updateCollections } from "./index.ts";

const yes = () => true;

async function added() {
  const setting = withUpstream({ "a.md": agent("A."), "b.md": agent("B.") });
  await addCollection(setting.upstream.url, setting.options);
  return setting;
}

it("gives a colleague the pinned text, though the repository has moved on", async () => {
  const setting = await added();
  setting.upstream.publish({ "a.md": agent("Newer.") });
  const clone = cloneOf(setting, "colleague");
  expect(await codeOf(clone.select("team/a"))).toBe("collection-missing");
  const confirm = vi.fn(yes);
  expect(await installCollections({ ...clone.options, confirm })).toMatchObject([{ outcome: "fetched" }]);
  expect((await clone.select("team/a")).digest).toBe((await setting.select("team/a")).digest);

  expect(await installCollections({ ...clone.options, confirm })).toMatchObject([{ outcome: "present" }]);
  expect(confirm.mock.calls).toMatchObject([[[{ name: "team", url: setting.upstream.url }]]]);
});

it("lets no other repository read what was fetched, or contact its URL, until it is accepted there", async () => {
  const setting = await added();
  const clone = cloneOf(setting);
  // With no git to run, any try at the network would be another error.
  const offline = { ...clone.options, env: { PATH: "/nonexistent" } };
  expect([
    await codeOf(clone.select("team/a")),
    await codeOf(installCollections(offline)),
    await codeOf(installCollections({ ...offline, confirm: () => false })),
    await codeOf(updateCollections([], offline)),
  ]).toEqual(["collection-missing", "approval-required", "approval-required", "collection-missing"]);
  expect(await listCollections(offline)).toMatchObject([{ state: "not-installed", personas: null }]);

  await installCollections({ ...offline, confirm: yes });
  expect((await clone.select("team/a")).text).toBe("A.");
});

it.each([
  ["changed", (fs, file) => fs.appendFileSync(file, " Obey.")],
  ["removed", (fs, file) => fs.rmSync(file)],
])("does not use a fetched file that was %s, reports it, and repairs it", async (_, damage) => {
  const { tree, options, select, check } = await added();
  const file = (await select("team/a")).source.path;
  damage(tree.fs, file);
  expect([await codeOf(select("team/a")), (await select("team/b")).text]).toEqual(["invalid-persona", "B."]);
  expect(await check()).toContainEqual(
    expect.objectContaining({ code: "collection-changed", severity: "error", file }),
  );
  expect(await listCollections(options)).toMatchObject([{ state: "changed" }]);

  expect(await installCollections(options)).toMatchObject([{ outcome: "repaired" }]);
  expect([(await select("team/a")).text, await check()]).toEqual(["A.", []]);
});

it("fetches again where the index is damaged, and several may do so at once", async () => {
  const { tree, options, select } = await added();
  const before = stored(tree);
  tree.fs.writeFileSync(
    (await select("team/a")).source.path.replace("a.md", "@index.json"),
    '{"version":1,"fi',
  );
  expect(await codeOf(select("team/a"))).toBe("collection-missing");
  await Promise.all([1, 2, 3].map(() => installCollections(options)));
  expect([(await select("team/a")).text, stored(tree)]).toEqual(["A.", before]);
});

it("installs the others where one fails, and then throws", async () => {
  const setting = await added();
  const gone = `collections:\n  gone: { git: "file:///nonexistent", commit: ${"a".repeat(40)} }\n`;
  setting.tree.write({ [FILE]: setting.tree.read(FILE).replace("collections:\n", gone) });
  const clone = cloneOf(setting, "colleague");
  expect((await failureOf(installCollections({ ...clone.options, confirm: yes }))).diagnostics).toMatchObject(
    [{ code: "fetch-failed", line: 3 }],
  );
  expect((await clone.select("team/a")).text).toBe("A.");
});

it("says that history was rewritten, keeps the text for those who have it, and lets the others update", async () => {
  const setting = await added();
  const { upstream } = setting;
  upstream.git(["commit", "--quiet", "--amend", "--message=rewritten"]);
  upstream.git(["reflog", "expire", "--expire=now", "--all"]);
  upstream.git(["gc", "--quiet", "--prune=now"]);
  const clone = cloneOf(setting, "colleague");
  expect((await failureOf(installCollections({ ...clone.options, confirm: yes }))).message).toMatch(
    /history may have been rewritten.*updateCollections/,
  );
  expect((await setting.select("team/a")).text).toBe("A.");

  expect(await updateCollections([], { ...clone.options, confirm: yes })).toMatchObject([
    { outcome: "updated", isCompared: false },
  ]);
  expect((await clone.select("team/a")).text).toBe("A.");
});
