import { loadProfileCatalog, loadProfileConfig } from "@po-profiles/prefill-library";
import { example, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { openExampleLibrary, runPrefillMenu } from "../index.ts";

/** Answers the menu's questions in turn, and cancels once the answers run out. A function answers for itself. */
async function play(tree, answers) {
  const [shown, offered] = [[], []];
  const answer = async (_title, initial) => {
    if (typeof initial === "string") offered.push(initial);
    const next = answers.shift();
    return typeof next === "function" ? next() : next;
  };
  await runPrefillMenu(
    await openExampleLibrary({ prefillRoot: tree.path("lib"), home: null, repoRoot: null }),
    {
      select: answer,
      input: answer,
      edit: answer,
      confirm: answer,
      show: (text) => shown.push(text),
    },
  );
  return {
    shown: shown.join("\n"),
    offered,
    profiles: (await loadProfileCatalog(tree.path("lib"))).profiles,
  };
}
const CREATE = ["create", "b", "Name", "About", "question", "answer"];

it("changes nothing when it is cancelled at any step", async () => {
  for (let steps = 0; steps < CREATE.length; steps += 1) {
    const tree = realTree();
    await play(tree, CREATE.slice(0, steps));
    expect(tree.fs.readdirSync(tree.root)).toEqual([]);
  }
  expect((await play(realTree(), [...CREATE])).profiles).toMatchObject([{ id: "b", userText: "question" }]);
});

it("offers text that fails validation for editing again", async () => {
  const long = "x".repeat(70_000);
  const { offered, profiles, shown } = await play(realTree(example("lib", "a")), [
    "create",
    "a",
    "B!",
    "b",
    "Name",
    "About",
    long,
    true,
    "short",
    "answer",
  ]);
  expect(offered).toEqual(["", "a", "B!", "", "", "", long, ""]);
  expect([profiles[1].userText, shown]).toEqual(["short", expect.stringContaining("64 KiB")]);
});

it("shows a change made since the editor opened, keeps the user's text, and replaces that change only when told to", async () => {
  const editOver = async (...rest) => {
    const tree = realTree(example("lib", "a"));
    return play(tree, [
      "edit",
      "a",
      "user",
      () => (tree.write({ "lib/a/user.md": "theirs" }), "mine"),
      ...rest,
    ]);
  };
  expect(await editOver(false)).toMatchObject({
    profiles: [{ userText: "theirs" }],
    shown: expect.stringContaining("theirs"),
  });
  expect(await editOver(true, "merged")).toMatchObject({
    profiles: [{ userText: "merged" }],
    offered: ["Question of a", "mine"],
  });
});

it("previews with controls escaped", async () => {
  const { shown } = await play(realTree({ ...example("lib", "a"), "lib/a/user.md": "a\x1b[2Jb" }), [
    "preview",
    "a",
  ]);
  expect(shown).toContain("a\\u001b[2Jb");
});

it("adds and removes bindings, and sets and clears the default", async () => {
  const tree = realTree(example("lib", "a"));
  await play(tree, ["bindings", "add", "a", "", "", "p", "", "bindings", "default", "a"]);
  const { bindings, defaultProfileId } = await loadProfileConfig(tree.path("lib"));
  expect([bindings, defaultProfileId]).toMatchObject([[{ provider: "p", model: null, profileId: "a" }], "a"]);
  await play(tree, ["bindings", "remove", bindings[0].id, "bindings", "clear"]);
  expect(await loadProfileConfig(tree.path("lib"))).toMatchObject({ bindings: [], defaultProfileId: null });
});
