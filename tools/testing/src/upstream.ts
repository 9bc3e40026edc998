import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Tree, TreeSpec } from "./tree.ts";

/** A real git repository inside a tree, to fetch from. */
export interface Upstream {
  readonly url: string;
  readonly git: (args: readonly string[], input?: string) => string;
  /** Commits these files in place of all earlier ones, and gives the commit's id. */
  readonly publish: (files: TreeSpec) => string;
}

export function upstreamIn(tree: Tree, folder: string): Upstream {
  const cwd = tree.path(folder);
  tree.fs.mkdirSync(cwd, { recursive: true });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env["PATH"], GIT_CONFIG_NOSYSTEM: "1" };
  const git: Upstream["git"] = (args, input) =>
    execFileSync("git", [...identity, ...args], { cwd, env, input, encoding: "utf8" }).trim();
  git(["init", "--quiet", "--initial-branch=main"]);
  return {
    url: pathToFileURL(cwd).href,
    git,
    publish(files) {
      git(["rm", "-r", "--quiet", "--ignore-unmatch", "."]);
      tree.write(
        Object.fromEntries(Object.entries(files).map(([path, file]) => [`${folder}/${path}`, file])),
      );
      git(["add", "--all"]);
      git(["commit", "--quiet", "--allow-empty", "--message=publish"]);
      return git(["rev-parse", "HEAD"]);
    },
  };
}
