import { win32 } from "node:path";
import { expect, it, vi } from "vitest";
import { ancestors, childPath, isInside } from "./paths.ts";

vi.mock("node:path", async (original) => {
  const paths = await original();
  return { ...paths, default: paths.win32 };
});

it.each([
  ["C:\\repo", "C:\\repo\\agents", true],
  ["C:\\repo", "c:\\REPO\\Agents", true],
  ["C:\\repo", "C:/repo/agents/../agents", true],
  ["C:\\", "C:\\repo", true],
  ["C:\\repo", "D:\\repo\\agents", false],
  ["C:\\repo", "C:\\repository", false],
  ["C:\\repo", "C:\\repo\\..\\other", false],
  ["\\\\host\\share\\", "\\\\host\\share\\a", true],
  ["\\\\host\\share\\", "\\\\host\\shared\\a", false],
])("under Windows rules, %s holding %s is %s", (parent, child, expected) => {
  expect(isInside(parent, win32.resolve(child))).toBe(expected);
});

it("under Windows rules, walks up to a drive or a share and no further", () => {
  expect([...ancestors("C:\\a\\b")]).toEqual(["C:\\a\\b", "C:\\a", "C:\\"]);
  expect([...ancestors("\\\\host\\share\\a")]).toEqual(["\\\\host\\share\\a", "\\\\host\\share\\"]);
});

it("under Windows rules, joins with one backslash", () => {
  expect([childPath("C:\\", "a"), childPath("C:\\a", "b")]).toEqual(["C:\\a", "C:\\a\\b"]);
});
