import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { DISKS, FIFO, FOLDER, link, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { Folder } from "./index.ts";

function outcome(read) {
  const result = attempt(read);
  return result instanceof Fault ? result.reason : Buffer.from(result).toString();
}
const readIn = (tree, target, fs = tree.fs, options = {}) =>
  outcome(() =>
    Folder.open(fs, tree.path("in"))
      .confined()
      .read(target, { limit: 8, ...options }),
  );

const CASES = [
  ["a file", { "in/a": "text" }, "a", "text"],
  ["an empty file", { "in/a": "" }, "a", ""],
  ["a file of exactly the limit", { "in/a": "12345678" }, "a", "12345678"],
  ["a file one byte over the limit", { "in/a": "123456789" }, "a", "too-large"],
  ["an absent file", {}, "a", "missing"],
  ["a link to a file inside", { "in/a": link("sub/b"), "in/sub/b": "text" }, "a", "text"],
  ["a link that leaves and comes back", { "in/a": link("../in/b"), "in/b": "text" }, "a", "text"],
  ["a link to a file outside", { "in/a": link("../out/secret") }, "a", "outside"],
  ["an absolute link to a file outside", { "in/a": link("/out/secret") }, "a", "outside"],
  ["a file below a link to a folder outside", { "in/sub": link("../out") }, "sub/secret", "outside"],
  ["a path with ..", {}, "../out/secret", "outside"],
  [
    "a sibling whose name starts with the boundary's",
    { "inner/a": "text", "in/a": link("../inner/a") },
    "a",
    "outside",
  ],
  ["a dangling link", { "in/a": link("nothing") }, "a", "broken-link"],
  ["a cycle of links", { "in/a": link("b"), "in/b": link("a") }, "a", "cyclic-link"],
  ["a folder", { "in/a": FOLDER }, "a", "not-regular"],
  ["a path below a file", { "in/a": "text" }, "a/b", "not-directory"],
  ["a name with a NUL", {}, "a\0", "missing"],
];

describe.each(DISKS)("a confined read on $disk", ({ treeOf }) => {
  it.each(CASES)("of %s", (_, spec, target, expected) => {
    const tree = treeOf({ in: FOLDER, "out/secret": "canary", ...spec });
    expect(readIn(tree, target)).toBe(expected);
    const listed = Folder.open(tree.fs, tree.path("in"))
      .list()
      .find(({ name }) => name === target);
    expect(readIn(tree, listed ?? target)).toBe(expected);
  });

  it("checks the descriptor that it opened, not only the path", () => {
    const tree = treeOf({ "in/sub/secret": "text", "out/secret": "canary" });
    const fs = spyOn(tree.fs, (call) => call === "openSync" && tree.write({ "in/sub": link("../out") }));
    expect(readIn(tree, "sub/secret", fs)).toBe("outside");
  });

  it("keeps the boundary that it resolved first", () => {
    const tree = treeOf({ "in/secret": "text", "out/secret": "canary" });
    const folder = Folder.open(tree.fs, tree.path("in")).confined();
    tree.write({ in: link("out") });
    expect(outcome(() => folder.read("secret", { limit: 8 }))).toBe("outside");
  });

  it("refuses a file that grows past the limit after it was measured", () => {
    const tree = treeOf({ "in/a": "12" });
    const fs = spyOn(
      tree.fs,
      (call) => call === "readSync" && tree.fs.appendFileSync(tree.path("in/a"), "3456789"),
    );
    expect(readIn(tree, "a", fs)).toBe("too-large");
  });

  it("refuses, in a stable read, a file that changed meanwhile", () => {
    const tree = treeOf({ "in/a": "12" });
    const fs = spyOn(
      tree.fs,
      (call) => call === "readSync" && tree.fs.writeFileSync(tree.path("in/a"), "123"),
    );
    expect(readIn(tree, "a", fs, { stable: true })).toBe("changed");
  });
});

it("refuses a FIFO without opening it, and does not hang on one that is swapped in", () => {
  const tree = realTree({ "in/a": FIFO, "in/b": "text" });
  const calls = [];
  expect(
    readIn(
      tree,
      "a",
      spyOn(tree.fs, (call) => calls.push(call)),
    ),
  ).toBe("not-regular");
  expect(calls).not.toContain("openSync");
  expect(
    readIn(
      tree,
      "b",
      spyOn(tree.fs, (call) => call === "openSync" && tree.write({ "in/b": FIFO })),
    ),
  ).toBe("not-regular");
});
