import { expect, it, vi } from "vitest";
import { splitAtStars } from "./expand-roots.ts";

vi.mock("node:path", async (original) => (await original()).win32);

it.each([
  ["agents/*", ["agents\\.", ".\\."]],
  ["apps\\*\\agents", ["apps\\.", ".\\agents\\."]],
  ["D:\\*", ["D:\\.", ".\\."]],
  ["~/more", ["~\\more\\."]],
  ["agents\\a*", ["agents\\a*\\."]],
])("under Windows rules, splits the root %s at either separator", (root, expected) => {
  expect(splitAtStars(root)).toEqual(expected);
});
