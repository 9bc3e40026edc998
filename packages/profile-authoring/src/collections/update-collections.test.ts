import { writeProjectChoice, openPlaces } from "@po-profiles/profile-config";
import { codeOf, failureOf, spyOn } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { agent, FILE, stored, withUpstream } from "./collections.fixture.ts";
import { addCollection, removeCollection, updateCollections } from "./index.ts";

const ROOTS = { "repo/.po/profiles.yaml": "profiles: { roots: [agents] }" };
const child = (parent) => `---\nextends: ${parent}\n---\nMine.`;
const confirm = () => true;

async function added(files, spec, more = {}) {
  const setting = withUpstream(files, spec);
  await addCollection(setting.upstream.url, { ...setting.options, ...more });
  return setting;
}

it("moves only the commit's line, and a persona that extends the collection follows", async () => {
  const spec = { ...ROOTS, "repo/agents/mine/profile.md": child("team/a") };
  const { tree, upstream, commit, options, select } = await added({ "a.md": agent("Old.") }, spec);
  const before = `# Ours\n${tree.read(FILE).replace(/commit.*/, "$& # reviewed")}`;
  tree.write({ [FILE]: before });
  expect(await updateCollections([], options)).toMatchObject([{ outcome: "current" }]);

  const latest = upstream.publish({ "a.md": agent("New.") });
  expect(await updateCollections(["team"], { ...options, confirm })).toMatchObject([
    { outcome: "updated", commit, latest, breaks: [] },
  ]);
  expect([tree.read(FILE), (await select("mine")).text]).toEqual([
    before.replace(commit, latest),
    "New.\n\nMine.",
  ]);
});

it("shows what is added, removed and changed, and changes nothing unless that is confirmed", async () => {
  const same = agent("Same.");
  const { tree, upstream, options } = await added({
    "same.md": same,
    "gone.md": same,
    "text.md": agent("One\nTwo"),
    "old/moved.md": agent("Moved.", "tools: Read, Edit"),
    "sly.md": agent("Hi 👨‍👩‍👧"),
  });
  upstream.publish({
    "same.md": same,
    "fresh.md": agent("Fresh.\u202e"),
    "text.md": agent("One\nThree"),
    "new/moved.md": agent("Moved.", "tools: Bash, Edit"),
    "sly.md": agent("Hi 👨‍👩‍👧 ❤️ 1️⃣\u200b\u{e0041}"),
  });
  const before = [tree.read(FILE), stored(tree)];
  const [{ outcome, changes }] = await updateCollections([], { ...options, confirm: () => false });
  expect(changes).toMatchObject([
    { name: "team/fresh", change: "added", hidden: ["U+202E"] },
    {
      name: "team/moved",
      change: "changed",
      widened: ["shell"],
      diff: expect.stringContaining("+(at new/moved)"),
    },
    { name: "team/sly", hidden: ["U+200B", "U+E0041"], diff: expect.stringContaining("<U+200B><U+E0041>") },
    { name: "team/text", widened: [], hidden: [], diff: expect.stringContaining(" One\n-Two\n+Three\n") },
    { name: "team/gone", change: "removed" },
  ]);
  expect([outcome, tree.read(FILE), stored(tree)]).toEqual(["available", ...before]);
});

it("names the user's personas and defaults that it would break, and no others", async () => {
  const A = agent("A.");
  const { tree, upstream, options } = await added(
    { "x/gone.md": A, "x/twin.md": A, "x/stays.md": A },
    {
      "repo/.po/profiles.yaml": "profiles:\n  roots: [agents]\n  defaultProfile: team/gone",
      "repo/agents/orphan/profile.md": child("team/gone"),
      "repo/agents/unsure/profile.md": child("team/twin"),
      "repo/agents/fine/profile.md": child("team/stays"),
      "repo/agents/broken/profile.md": child("never"),
    },
  );
  await writeProjectChoice(openPlaces(options), "team/x/gone");
  upstream.publish({ "x/twin.md": A, "y/twin.md": A, "x/stays.md": A });
  expect((await updateCollections([], options))[0].breaks).toMatchObject([
    { message: expect.stringContaining('"team/x/gone"') },
    { file: tree.path("repo/.po/profiles.yaml"), line: 3 },
    { file: tree.path("repo/agents/orphan"), code: "invalid-persona" },
    { file: tree.path("repo/agents/unsure"), hint: "choose one of team/x/twin, team/y/twin" },
  ]);
  expect((await removeCollection("team", options)).breaks).toHaveLength(5);
});

it("follows the ref, be it a branch or an annotated tag", async () => {
  const { upstream, options } = withUpstream({ "a.md": agent("One.") });
  upstream.git(["tag", "--annotate", "--message=one", "1.0"]);
  upstream.git(["branch", "stable"]);
  upstream.git(["branch", "not/stable"]);
  for (const ref of ["1.0", "stable"]) await addCollection(upstream.url, { ...options, as: ref, ref });
  const latest = upstream.publish({ "a.md": agent("Two.") });
  upstream.git(["branch", "--force", "not/stable"]);
  expect(await updateCollections([], options)).toMatchObject([
    { outcome: "current" },
    { outcome: "current" },
  ]);

  upstream.git(["branch", "--force", "stable"]);
  upstream.git(["tag", "--delete", "1.0"]);
  expect(await updateCollections(["stable"], options)).toMatchObject([{ latest }]);
  expect((await failureOf(updateCollections([], options))).message).toContain(
    'has no branch, tag or commit "1.0"',
  );
  expect((await failureOf(updateCollections(["stabel"], options))).message).toContain(
    'did you mean "stable"',
  );
});

it("keeps the old pin and text wherever the disk fills up", async () => {
  const { tree, upstream, options, texts } = await added({ "a.md": agent("Old."), "b.md": agent("Old.") });
  upstream.publish({ "a.md": agent("New."), "b.md": agent("New.") });
  const messages = [];
  for (let room = 0; (await texts())["team/a"] === "Old."; room += 1) {
    expect(await texts()).toEqual({ "team/a": "Old.", "team/b": "Old." });
    let writes = 0;
    const fs = spyOn(tree.fs, (call) => {
      if (/^(?:writeFile|rename)Sync/.test(call) && (writes += 1) > room)
        throw Object.assign(new Error("full"), { code: "ENOSPC" });
    });
    await updateCollections([], { ...options, fs, confirm }).catch(({ message }) => messages.push(message));
  }
  expect([messages.length > 3, messages.filter((message) => !message.includes("ENOSPC"))]).toEqual([
    true,
    [],
  ]);
  expect(stored(tree).filter((path) => path.startsWith("."))).toEqual([]);
});

it("does not overwrite a pin that somebody moved while it asked", async () => {
  const { tree, upstream, commit, options } = await added({ "a.md": agent("Old.") });
  upstream.publish({ "a.md": agent("New.") });
  const theirs = tree.read(FILE).replace(commit, "b".repeat(40));
  const meanwhile = () => (tree.write({ [FILE]: theirs }), true);
  expect([await codeOf(updateCollections([], { ...options, confirm: meanwhile })), tree.read(FILE)]).toEqual([
    "write-failed",
    theirs,
  ]);
});

it("lets two run at once", async () => {
  const { upstream, options, texts } = await added({ "a.md": agent("Old.") });
  upstream.publish({ "a.md": agent("New.") });
  await Promise.all([1, 2].map(() => updateCollections([], { ...options, confirm })));
  expect(await texts()).toEqual({ "team/a": "New." });
});
