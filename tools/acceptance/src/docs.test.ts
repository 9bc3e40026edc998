import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORDING } from "@po-profiles/prefill-library";
import { DIAGNOSTIC_CODES } from "@po-profiles/profile-diagnostics";
import {
  blocksIn,
  BUILT,
  FOLDER,
  followBlocks,
  isRunnable,
  makeLink,
  realTree,
  runProcess,
} from "@po-profiles/testing";
import { expect, it } from "vitest";

const ROOT = join(BUILT, "..");
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const blocksOf = (page) => blocksIn(read(page));

it.each(PAGES.filter((page) => blocksOf(page).some(isRunnable)))(
  "%s works word for word, with an empty home folder",
  async (page) => {
    const tree = realTree({ home: FOLDER, repo: FOLDER, bin: FOLDER, node_modules: FOLDER });
    makeLink(join(BUILT, "po-profiles.js"), tree.path("bin/po-profiles"));
    makeLink(ROOT, tree.path("node_modules/po-profiles"));
    makeLink(join(ROOT, "node_modules/@deepseek-ai"), tree.path("node_modules/@deepseek-ai"));
    const { printed, promised } = await followBlocks(tree, blocksOf(page), {
      PATH: `${tree.path("bin")}:${process.env.PATH}`,
    });
    expect(printed).toEqual(promised);
  },
);

it("shows in the README what npm start prints", async () => {
  const { stdout, stderr } = await runProcess([
    process.execPath,
    join(ROOT, "docs/examples/workspace/explain.mjs"),
  ]);
  expect(stdout + stderr).toBe(blocksOf("README.md").find(({ info }) => info === "text explained").text);
});

it("explains each code on the errors page, and no other", () => {
  const [ours, prefill] = read("docs/errors.md").split("## Prefill codes");
  expect([...ours.matchAll(/^\| `([\w-]+)`/gm)].map(([, code]) => code).toSorted()).toEqual(
    DIAGNOSTIC_CODES.toSorted(),
  );
  const listed = [...prefill.matchAll(/^\| `.*?\|(.*)\|$/gm)].flatMap(([, codes]) => codes.match(/[\w-]+/g));
  expect(listed.toSorted()).toEqual(Object.keys(WORDING).toSorted());
});

it.each([
  ...PAGES,
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "packages")).map((name) => `packages/${name}/README.md`),
])("%s has no dead link", (page) => {
  const anchorsOf = (target) =>
    [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const dead = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});
