import { fileFault } from "@po-profiles/profile-diagnostics";
import { codeOf, memoryTree, realTree } from "@po-profiles/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { watchReads } from "./index.ts";

const PATIENCE = { timeout: 20_000 };

/** Looks at a file through the watched file system, and gives its text. */
function look(fs, tree, name) {
  fs.lstatSync(tree.path(name));
  return tree.read(name);
}

async function watching(read, options = {}) {
  const told = [];
  const watch = await watchReads(options, read, ({ value, error }) => told.push(error?.code ?? value));
  onTestFinished(watch.stop);
  return { told, ...watch };
}

it("watches each file system that the read goes through", async () => {
  const [disk, memory] = [realTree({ a: "1" }), memoryTree({ b: "1" })];
  const { told } = await watching(
    async (watched) => look(watched(), disk, "a") + look(watched(memory.fs), memory, "b"),
  );
  memory.write({ b: "2" });
  await vi.waitUntil(() => told.length === 2, PATIENCE);
  disk.write({ a: "3" });
  await vi.waitUntil(() => told.length === 3, PATIENCE);
  expect(told).toEqual(["11", "12", "32"]);
});

it("drops a read during which the files changed", async () => {
  const tree = realTree({ a: "old", b: "old" });
  let reads = 0;
  const { told } = await watching(async (watched) => {
    const first = look(watched(), tree, "a");
    if (++reads === 1) tree.write({ a: "new", b: "new" });
    return `${first} ${look(watched(), tree, "b")}`;
  });
  expect(told).toEqual(["new new"]);
});

it("delivers in the end where the files never settle", async () => {
  const tree = realTree({ a: "0" });
  let reads = 0;
  const { told } = await watching(async (watched) => {
    const text = look(watched(), tree, "a");
    tree.write({ a: `${++reads}` });
    return text;
  });
  expect(told).toEqual([`${reads - 1}`]);
  expect(reads).toBeGreaterThan(4);
});

it("reads again on demand, and never answers with a read that began before it was asked", async () => {
  let row = "first";
  let during = Promise.resolve();
  const { told, refresh } = await watching(async () => {
    const seen = row;
    if (seen === "second") [row, during] = ["third", refresh()];
    return seen;
  });
  row = "second";
  expect([(await refresh()).value, (await during).value]).toEqual(["second", "third"]);
  await refresh();
  expect(told).toEqual(["first", "second", "third"]);
});

it("tries again after a fault of the disk, of which no event would tell", async () => {
  let reads = 0;
  const { told } = await watching(() =>
    ++reads === 1 ? Promise.reject(fileFault("io", "EIO")) : Promise.resolve("fine"),
  );
  await vi.waitUntil(() => told.length === 2, PATIENCE);
  expect(told).toEqual(["read-failed", "fine"]);
});

it("settles a refresh that a stop cuts short, and reads no more", async () => {
  let reads = 0;
  const { refresh, stop } = await watching(async () => ++reads);
  const cutShort = refresh();
  stop();
  expect([(await cutShort).value, (await refresh()).value, reads]).toEqual([1, 1, 1]);
});

it("says so where a file system cannot be watched", async () => {
  const fs = { ...memoryTree().fs, watch: undefined };
  expect(await codeOf(watching(async () => 1, { fs }))).toBe("watch-failed");
  expect((await watching(async (watched) => watched(fs))).told).toEqual(["watch-failed"]);
});
