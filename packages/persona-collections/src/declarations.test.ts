import { failureOf } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { FILE, stageOver } from "./collections.fixture.ts";

const COMMIT = "a".repeat(40);
const listed = (keys) => stageOver({ [FILE]: `collections:\n  c:\n    ${keys.join("\n    ")}\n` }).list();
const pinned = (url, ...more) => [`git: ${JSON.stringify(url)}`, `commit: ${COMMIT}`, ...more];

it.each([
  "https://example.com/a/b.git",
  "https://example.com:8443/a@b",
  "ssh://git@example.com:2222/a/b",
  "git@example.com:a/b.git",
  "work:a/b",
  "file:///srv/my agents",
])("takes the URL %s, and says that it is not installed", async (url) => {
  expect((await listed(pinned(url))).diagnostics).toMatchObject([{ code: "collection-missing", line: 2 }]);
});

it.each([
  "https://me:s3cret@example.com/a",
  "https://s3cret@example.com/a",
  "ssh://me:s3cret@example.com/a",
  "me:s3cret@example.com:a",
  "https://example.com/a?private_token=s3cret",
])("refuses the credential in %s, and does not repeat it", async (url) => {
  const { message } = await failureOf(listed(pinned(url)));
  expect([message.includes("password or a token"), message.includes("s3cret")]).toEqual([true, false]);
});

it.each([
  [pinned("--upload-pack=x:y"), 3, "not an https, ssh or file URL"],
  [pinned("ssh://-oProxyCommand=x/a"), 3, "not an https, ssh or file URL"],
  [pinned("ext::sh"), 3, "not an https, ssh or file URL"],
  [pinned("http://example.com/a"), 3, "not an https, ssh or file URL"],
  [pinned("https://exаmple.com/a"), 3, "not an https, ssh or file URL"],
  [pinned("../other"), 3, "not an https, ssh or file URL"],
  [pinned("work:a", "ref: --upload-pack=x"), 5, "a branch or a tag"],
  [pinned("work:a", "ref: a:b"), 5, "a branch or a tag"],
  [pinned("work:a", "branch: main"), 5, "write it as ref"],
  [["git: work:a", "commit: c9e51ec"], 4, "in full"],
  [["git: work:a"], 2, 'has no "commit"'],
  [["folder: a", "ref: main"], 4, "has no ref"],
  [["paths: [a]"], 2, "neither"],
  [["folder: a", "paths: [a/../../b]"], 4, "leads out"],
  [["folder: a", "include: [.env]"], 4, "no .md file"],
])("refuses %j at its line", async (keys, line, words) => {
  const { diagnostics, message } = await failureOf(listed(keys));
  expect([diagnostics[0].code, diagnostics[0].line, message]).toEqual([
    "invalid-config",
    line,
    expect.stringContaining(words),
  ]);
});
