import { Report } from "@po-profiles/profile-diagnostics";
import { codeOf, FOLDER, link, placesIn, realTree, slashed } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { openWorkspace, readCatalog, readScopeVoice, shadowVoice } from "./index.ts";

function open(spec, cwd = "repo", options = {}) {
  const tree = realTree(spec);
  const workspace = openWorkspace({ ...placesIn(tree), cwd: tree.path(cwd), ...options }, new Report());
  const root = workspace.repository?.folder.path.slice(tree.root.length + 1);
  return { workspace, root: root === undefined ? null : slashed(root) };
}

describe("the repository", () => {
  it.each([
    ["is the nearest folder with .git", { "repo/.git": FOLDER, "repo/a/b": FOLDER }, "repo/a/b", "repo"],
    [
      "is the nearest folder with a catalog",
      { "repo/.po/profiles.yaml": "", "repo/a": FOLDER },
      "repo/a",
      "repo",
    ],
    [
      "is the worktree, from a linked worktree's subfolder",
      { "repo/.git": FOLDER, "repo/wt/.git": "gitdir: x", "repo/wt/a": FOLDER },
      "repo/wt/a",
      "repo/wt",
    ],
    ["is none where there is neither", { repo: FOLDER }, "repo", null],
    [
      "is never the home folder",
      { "home/.git": FOLDER, "home/.po/profiles.yaml": "", "home/a": FOLDER },
      "home/a",
      null,
    ],
    [
      "is not the dotfiles folder that ~/.po links into",
      { "dot/.po/profiles.yaml": "", "home/.po": link("/dot/.po") },
      "dot",
      null,
    ],
  ])("%s", (_, spec, cwd, expected) => {
    expect(open(spec, cwd).root).toBe(expected);
  });

  it("is none where repoRoot is null, and must exist where it is named", async () => {
    expect(open({ "repo/.git": FOLDER }, "repo", { repoRoot: null }).root).toBeNull();
    expect(await codeOf(() => open({}, "repo", { repoRoot: "absent" }))).toBe("invalid-option");
  });

  it("has a scope for each .po from the git root down to the working folder, and none above it", () => {
    const folders = ["top", "top/repo/a", "top/repo/a/b/c", "top/repo/other"];
    const spec = Object.fromEntries(folders.map((folder) => [`${folder}/.po/profiles.yaml`, ""]));
    const { workspace, root } = open({ ...spec, "top/repo/.git": FOLDER }, "top/repo/a/b/c");
    const bases = workspace.repository.scopes.map(({ base }) =>
      base.replace(/.*top./, "").replaceAll("\\", "/"),
    );
    expect([root, bases]).toEqual(["top/repo", ["repo", "repo/a", "repo/a/b/c"]]);
  });

  it("cannot have its catalog read through a link to the outside", async () => {
    const { workspace } = open({ "repo/.po/profiles.yaml": link("/private.yaml"), "private.yaml": "" });
    expect(await codeOf(() => readCatalog(workspace, workspace.scopes[1]))).toBe("invalid-config");
  });
});

it("has no personal scope where home is null", () => {
  expect(
    open({ "repo/.git": FOLDER }, "repo", { home: null }).workspace.scopes.map(({ name }) => name),
  ).toEqual(["repository"]);
});

it("takes the folder and the variables from appName", () => {
  const { workspace } = open({ "repo/.my-app/profiles.yaml": "" }, "repo", { appName: "my-app" });
  expect([workspace.scopes[1].configFolder, workspace.variables.profile]).toEqual([
    expect.stringMatching(/\.my-app$/),
    "MY_APP_PROFILE",
  ]);
});

it("reads the voice of config.yaml, personal then repository, and leaves its other keys to the host", () => {
  const { workspace } = open({
    "repo/.git": FOLDER,
    "home/.po/config.yaml":
      "theme: !env THEME\nvoice: { autoCapture: { tts: { engine: say, voice: Karen, rate: 150, pitch: 2 } } }",
    "repo/.po/config.yaml": "voice: { autoCapture: { tts: { rate: '200' } } }",
  });
  expect(shadowVoice(...workspace.scopes.map((scope) => readScopeVoice(workspace, scope)))).toEqual({
    engine: "say",
    voice: "Karen",
    rate: 200,
  });
});
