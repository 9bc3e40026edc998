import { randomUUID } from "node:crypto";
import { DISKS, FOLDER, link, realTree, spyOn, skipOnWindows } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { updateFile } from "./index.ts";

const append = (tree, fs = tree.fs, options = {}) =>
  updateFile(
    fs,
    tree.path("d/a"),
    { limit: 64, ...options },
    (bytes) => `${bytes ? Buffer.from(bytes).toString() : ""}x`,
  );
const modeOf = (tree) => tree.fs.statSync(tree.path("d/a")).mode & 0o777;

describe.each(DISKS)("the locked atomic write on $disk", ({ treeOf }) => {
  it("creates an owner-only file, and leaves nothing else", async () => {
    skipOnWindows("this system has no file modes");
    const tree = treeOf({ d: FOLDER });
    await append(tree);
    expect([tree.read("d/a"), modeOf(tree), tree.fs.readdirSync(tree.path("d"))]).toEqual([
      "x",
      0o600,
      ["a"],
    ]);
  });

  it("keeps the permissions of a shared file", async () => {
    skipOnWindows("this system has no file modes");
    const tree = treeOf({ "d/a": "" });
    tree.fs.chmodSync(tree.path("d/a"), 0o664);
    await append(tree, tree.fs, { shared: true });
    expect(modeOf(tree)).toBe(0o664);
  });

  it("refuses a link", async () => {
    const tree = treeOf({ "d/a": link("b"), "d/b": "old" });
    await expect(append(tree)).rejects.toMatchObject({ reason: "not-regular" });
    expect(tree.read("d/b")).toBe("old");
  });

  it("flushes the file before the rename, and the folder after it", async () => {
    const tree = treeOf({ d: FOLDER });
    const calls = [];
    await append(
      tree,
      spyOn(tree.fs, (call) => /fsync|rename/.test(call) && calls.push(call)),
    );
    expect(calls).toEqual(["fsyncSync", "renameSync", "fsyncSync"]);
  });
});

describe("the lock", () => {
  const foreignClaim = () => `d/.write.0123456789ab.1.${randomUUID()}.lock`;

  it("waits for a live claim of another machine", async () => {
    const claim = foreignClaim();
    const tree = realTree({ d: FOLDER });
    tree.fs.writeFileSync(tree.path(claim), "");
    const writing = append(tree);
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(tree.fs.existsSync(tree.path("d/a"))).toBe(false);
    tree.fs.rmSync(tree.path(claim));
    await writing;
    expect(tree.read("d/a")).toBe("x");
  });

  it("removes a claim that is too old to be live, whoever has its pid now", async () => {
    const claim = foreignClaim();
    const tree = realTree({ [claim]: "" });
    tree.fs.utimesSync(tree.path(claim), 0, 0);
    await append(tree);
    expect(tree.fs.readdirSync(tree.path("d"))).toEqual(["a"]);
  });

  it("does not commit for a holder whose claim was given up for abandoned", async () => {
    const tree = realTree({ "d/a": "old" });
    const stalled = updateFile(tree.fs, tree.path("d/a"), { limit: 64 }, () => {
      for (const name of tree.fs.readdirSync(tree.path("d")))
        if (name !== "a") tree.fs.rmSync(tree.path(`d/${name}`));
      return "new";
    });
    await expect(stalled).rejects.toMatchObject({ reason: "changed" });
    expect(tree.read("d/a")).toBe("old");
  });
});
