import os from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  ancestors,
  canonicalPath,
  exists,
  readTextFile,
  realDisk,
  updateFile,
} from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, orNull, warning } from "@po-profiles/profile-diagnostics";
import { parse } from "smol-toml";
import {
  isTable,
  MAX_AGENT_FILE_BYTES,
  mergeSettings,
  parseSettings,
  readSettings,
  type Settings,
  tableAt,
  valueAt,
} from "../agent-settings.ts";
import type { Start } from "../agent.ts";
import { optionValues, passedFlags } from "../passed-options.ts";

export const CONFIG = ["--config", "-c"];
export const PROFILE = ["--profile", "-p"];

/** Codex's settings as it would find them without us. */
export interface CodexSettings {
  readonly home: string;
  readonly cwd: string;
  /** The file that Codex saves a changed setting in: that of the user's `--profile`, or their main one. */
  readonly savesIn: string;
  readonly profile: Settings;
  /** The `.codex/config.toml` files of the project, highest folder first. */
  readonly project: readonly {
    readonly file: string;
    readonly isTrusted: boolean;
    readonly settings: Settings;
  }[];
  /** The user has marked the working folder's project untrusted, which is more than not having trusted it. */
  readonly isDistrusted: boolean;
  /** The system's, the user's, the profile's, a trusted project's and `-c`, each over the one before. */
  readonly merged: Settings;
}

export function readCodexSettings({ args, env }: Start): CodexSettings {
  const home = resolve(env["CODEX_HOME"] || join(os.homedir(), ".codex"));
  const name = optionValues(args, PROFILE).at(-1);
  const savesIn = join(home, name === undefined ? "config.toml" : `${name}.config.toml`);
  const usesHome = passedFlags(args, ["--ignore-user-config"]).length === 0;
  const profile = usesHome && name !== undefined ? readSettings(savesIn, parse) : {};
  const user = usesHome ? readSettings(join(home, "config.toml"), parse) : {};
  const own = [readSettings("/etc/codex/config.toml", parse), user, profile].reduce(mergeSettings);
  const overrides = passedSettings(args);
  const known = mergeSettings(own, overrides);

  const cwd = canonicalPath(realDisk, resolve(optionValues(args, ["--cd", "-C"]).at(-1) ?? "."));
  const folders = projectFolders(cwd, known["project_root_markers"]);
  const trustsProject = passedFlags(args, ["--trust"]).length > 0;
  const roots = [folders[0], mainCheckout(cwd)];
  const trustIn = (folder: string): unknown =>
    [folder, ...roots].map((key) => key && valueAt(known, "projects", key, "trust_level")).find(Boolean);
  const project = folders
    .map((folder) => {
      const level = trustIn(folder);
      return {
        file: join(folder, ".codex", "config.toml"),
        isTrusted: level ? level === "trusted" : trustsProject,
      };
    })
    .filter(({ file }) => dirname(file) !== canonicalPath(realDisk, home))
    .map(({ file, isTrusted }) => ({
      file,
      isTrusted,
      settings: isTrusted ? readSettings(file, parse) : readIfValid(file),
    }));

  // Repeating an untrusted project's settings would get them past Codex's own gate.
  const trusted = project.flatMap(({ isTrusted, settings }) => (isTrusted ? [settings] : []));
  return {
    home,
    cwd,
    savesIn,
    profile,
    project,
    isDistrusted: trustIn(cwd) === "untrusted",
    merged: [own, ...trusted, overrides].reduce(mergeSettings),
  };
}

/** The user's `-c KEY=VALUE` arguments. Codex takes a value that is not TOML for a string. */
export function passedSettings(args: readonly string[]): Settings {
  return optionValues(args, CONFIG)
    .map((pair) => {
      const quoted = pair.replace(/=(.*)/s, (_, value: string) => `=${JSON.stringify(value.trim())}`);
      return parseSettings(pair, parse) ?? parseSettings(quoted, parse) ?? {};
    })
    .reduce(mergeSettings, {});
}

/** From the project's root down to the working folder. Outside a project, the working folder alone. */
function projectFolders(cwd: string, setting: unknown): string[] {
  const markers = Array.isArray(setting) ? setting.map(String) : [".git"];
  const folders = [...ancestors(cwd)];
  const root = folders.findIndex((folder) =>
    markers.some((marker) => exists(realDisk, join(folder, marker))),
  );
  return folders.slice(0, Math.max(root, 0) + 1).reverse();
}

/** The repository that a folder is in. A worktree counts as its repository, if that names the worktree in turn. */
function mainCheckout(cwd: string): string | undefined {
  const root = [...ancestors(cwd)].find((folder) => exists(realDisk, join(folder, ".git")));
  if (root === undefined) return undefined;
  const follow = (file: string): string | null => {
    const target = orNull(() => readTextFile(realDisk, file, 8192))
      ?.replace(/^gitdir:/, "")
      .trim();
    return target ? canonicalPath(realDisk, resolve(dirname(file), target)) : null;
  };
  const gitFolder = follow(join(root, ".git"));
  const isWorktree = gitFolder && follow(join(gitFolder, "gitdir")) === join(root, ".git");
  const main = isWorktree ? resolve(gitFolder, "../../..") : root;
  return gitFolder && dirname(gitFolder) === join(main, ".git", "worktrees") ? main : root;
}

/** An untrusted file that is broken stops neither Codex nor us. */
function readIfValid(file: string): Settings {
  try {
    return readSettings(file, parse);
  } catch (thrown) {
    asProfileError(thrown);
    return {};
  }
}

/**
 * Codex saves a setting, such as its trust in a project, in the profile that is in use, and ours is about to be
 * removed. So this moves each one to the file that Codex would have chosen, and keeps that file's comments.
 */
export async function rescueSaved(ours: string, written: string, target: string): Promise<Diagnostic[]> {
  let saved: Settings = {};
  try {
    saved = changesBetween(parse(written), readIfValid(ours));
    if (Object.keys(saved).length === 0) return [];
    const { patch } = await import("@decimalturn/toml-patch");
    await updateFile(
      realDisk,
      canonicalPath(realDisk, target),
      { limit: MAX_AGENT_FILE_BYTES, shared: exists(realDisk, target) },
      (bytes) => {
        const before = new TextDecoder("utf-8", { fatal: true }).decode(bytes ?? new Uint8Array());
        const wanted = mergeSettings(parse(before), saved);
        const after = patch(before, wanted);
        if (Object.keys(changesBetween(parse(after), wanted)).length > 0)
          throw new Error("not written as meant");
        return after;
      },
    );
    return [];
  } catch {
    // Neither library's message is repeated, because it may quote the file.
    const message = `what Codex saved under ${Object.keys(saved).join(", ")} could not be added to this file`;
    return [warning("host-unsupported", { file: target, message, hint: "set it there yourself" })];
  }
}

/** The values of `after` that are new or changed. */
function changesBetween(before: Settings, after: Settings): Settings {
  const changes = Object.entries(after).flatMap(([key, value]): [string, unknown][] => {
    if (!isTable(value) || !isTable(before[key]))
      return isDeepStrictEqual(value, before[key]) ? [] : [[key, value]];
    const inner = changesBetween(tableAt(before, key), value);
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(changes);
}
