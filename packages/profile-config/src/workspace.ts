import { join, resolve } from "node:path";
import { asDisk, type Disk, type FileSystem, Pacer } from "@po-profiles/profile-confinement";
import type { Report } from "@po-profiles/profile-diagnostics";
import { callerEnvironment, type Environment, type VariableNames, variableNames } from "./environment.ts";
import { findRepository } from "./find-repository.ts";
import { processHome } from "./process-home.ts";
import type { Scope } from "./scope.ts";

export interface WorkspaceOptions {
  /** Where the search for a repository starts, and what relative paths start from. Default: the process's. */
  readonly cwd?: string;
  /** The user's home folder. Null switches off every personal source. Default: the process's. */
  readonly home?: string | null;
  /** Only read. Default: `process.env`. */
  readonly env?: Environment;
  /** Null means none. Default: the nearest folder at or above `cwd` with `.git` or `.po/profiles.yaml`. */
  readonly repoRoot?: string | null;
  /** Gives `.po/` and `PO_*` their names. Default: `po`. */
  readonly appName?: string;
  /** Default: `node:fs`. */
  readonly fs?: FileSystem;
}

/** Where one call finds its files, and what it reports to. Nothing in it outlives the call. */
export interface Workspace {
  readonly disk: Disk;
  readonly appName: string;
  readonly cwd: string;
  readonly home: string | null;
  /** The caller's environment, without anything that a persona supplied. */
  readonly env: Environment;
  readonly variables: VariableNames;
  readonly personal: Scope | null;
  readonly repository: Scope | null;
  /** The scopes that exist, lowest precedence first. */
  readonly scopes: readonly Scope[];
  readonly report: Report;
  readonly pacer: Pacer;
}

export const DEFAULT_APP_NAME = "po";

export function openWorkspace(options: WorkspaceOptions, report: Report, signal?: AbortSignal): Workspace {
  const { appName = DEFAULT_APP_NAME, env = process.env } = options;
  const disk = asDisk(options.fs);
  const cwd = resolve(options.cwd ?? ".");
  const anyHome = options.home ? resolve(cwd, options.home) : processHome();
  const home = options.home === null ? null : anyHome;
  const folderName = `.${appName}`;
  const variables = variableNames(appName);

  const base = home && join(home, folderName);
  const personal: Scope | null = base ? { name: "personal", base, configFolder: base, boundary: null } : null;
  // The home folder is no repository even where personal sources are off, or they would come back as one.
  const repository = findRepository({ disk, cwd, home: anyHome, folderName, report }, options.repoRoot);

  return {
    disk,
    appName,
    cwd,
    home,
    env: callerEnvironment(env, variables),
    variables,
    personal,
    repository,
    scopes: [personal, repository].filter((scope) => scope !== null),
    report,
    pacer: new Pacer(signal),
  };
}
