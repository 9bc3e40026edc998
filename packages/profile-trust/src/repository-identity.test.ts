import { execFileSync } from "node:child_process";
import { FOLDER, link, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { repositoryIdentity } from "./repository-identity.ts";

function withWorktree() {
  const tree = realTree({ repo: FOLDER });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: tree.path("repo"),
      stdio: "ignore",
    });
  git("init");
  git("commit", "--allow-empty", "-m", "first");
  git("worktree", "add", "../worktree");
  return { tree, identityOf: (folder) => repositoryIdentity(tree.fs, tree.path(folder)).git };
}

it("is shared by the worktrees of one repository", () => {
  const { identityOf } = withWorktree();
  expect(identityOf("worktree")).toBe(identityOf("repo"));
  expect(identityOf("worktree/app")).toBe(identityOf("repo/app"));
});

it.each([
  ["points at the trusted repository", { "other/.git": "gitdir: ../repo/.git" }],
  ["points at another worktree's record", { "other/.git": "gitdir: ../repo/.git/worktrees/worktree" }],
  ["is a link to a worktree's", { "other/.git": link("../worktree/.git") }],
  ["is a link to the repository's", { "other/.git": link("../repo/.git") }],
  [
    "brings a record of its own",
    {
      "other/.git": "gitdir: x/worktrees/a",
      "other/x/worktrees/a/gitdir": "../../../.git",
      "other/x/worktrees/a/commondir": "../../../../repo/.git",
    },
  ],
])("is not borrowed by a .git that %s", (_, spec) => {
  const { tree, identityOf } = withWorktree();
  tree.write(spec);
  expect(identityOf("other")).not.toBe(identityOf("repo"));
});
