import os from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { asDisk, type Disk, type FileSystem, Pacer, settleCall } from "@po-profiles/profile-confinement";
import { attempt, concerning, failAs, Report, type Reported } from "@po-profiles/profile-diagnostics";
import {
  callerEnvironment,
  type Environment,
  inheritedProfile,
  type VariableNames,
  variableNames,
} from "./environment.ts";
import { namedRepository, type Repository, type Search, searchRepository } from "./find-repository.ts";
import { dotfileLinks, type Scope } from "./scope.ts";
import type { Keep } from "./read-config-file.ts";
import { readSettings } from "./settings.ts";

export interface WorkspaceOptions {
  /** Where the search for a repository starts, and what relative paths start from. Default: the process's. */
  readonly cwd?: string | undefined;
  /** The user's home folder. Null switches off every personal source. Default: the process's. */
  readonly home?: string | null | undefined;
  /** Only read. Default: `process.env`. */
  readonly env?: Environment | undefined;
  /** Null means none. Default: the git root above `cwd`, else the nearest folder with `.po/profiles.yaml`. */
  readonly repoRoot?: string | null | undefined;
  /** Gives `.po/` and `PO_*` their names. Default: `po`. */
  readonly appName?: string | undefined;
  /** Default: `node:fs`. */
  readonly fs?: FileSystem | undefined;
}

/** The other options by which a host names a place of its own. Only their presence matters here. */
interface HostSources {
  readonly personas?: unknown;
  readonly examples?: unknown;
  readonly models?:
    | { readonly profiles?: unknown; readonly configured?: unknown; readonly fallback?: unknown }
    | undefined;
}

/** Where the files are. Sources read through it, and hand over their warnings as values. */
export interface Places {
  readonly disk: Disk;
  readonly appName: string;
  readonly cwd: string;
  /** Whose approvals count. */
  readonly home: string | null;
  /** The caller's environment, without anything that a persona supplied. */
  readonly env: Environment;
  readonly variables: VariableNames;
  /** The persona that the environment selects: a name, null for an explicit none, or undefined. */
  readonly exportedProfile: string | null | undefined;
  /** `~/.po`, for its model profiles, which override a host's too. */
  readonly operator: Scope | null;
  /** `~/.po`, for its personas, examples, voice and defaults. Null where a host did not ask for them. */
  readonly personal: Scope | null;
  readonly repository: Repository | null;
  /** `personal`, then the repository's scopes: lowest precedence first. */
  readonly scopes: readonly Scope[];
  /** Set where something of the user's is not read because the host named a place. It is the hint for what is then not found. */
  readonly withheld: string | undefined;
  readonly pacer: Pacer;
  readonly keep: Keep;
}

/** The places of one call, and what it reports to. */
export interface Workspace extends Places {
  readonly report: Report;
}

export const DEFAULT_APP_NAME = "po";

const KEEP_NOTHING: Keep = (_key, parse) => parse();

export function openWorkspace(
  options: WorkspaceOptions & HostSources,
  report: Report,
  signal?: AbortSignal,
): Workspace {
  return { ...openPlaces(options, signal), report };
}

/** Runs the one call of a package's front door. Rejects with `ProfileError`. */
export function withWorkspace<T>(
  options: WorkspaceOptions & HostSources,
  work: (workspace: Workspace) => T | Promise<T>,
): Promise<Reported<T>> {
  const report = new Report();
  return settleCall(report, async () => ({
    value: await work(openWorkspace(options, report)),
    diagnostics: report.diagnostics,
  }));
}

/** The options of a stage's front door. */
export interface StageOptions<Stage> extends WorkspaceOptions {
  /** Sources that are open already, in place of those that the other options name. The stages of one call share them so. */
  readonly stage?: Stage | undefined;
}

/** Runs a stage on the sources that it was given, or else on those that `open` finds. */
export async function withStage<Stage extends { readonly workspace: Pick<Workspace, "report"> }, T>(
  options: StageOptions<Stage> & HostSources,
  open: (workspace: Workspace) => Stage,
  decide: (stage: Stage) => Promise<T>,
): Promise<Reported<T>> {
  const { stage } = options;
  if (!stage) return withWorkspace(options, (workspace) => decide(open(workspace)));
  return { value: await decide(stage), diagnostics: stage.workspace.report.diagnostics };
}

/** A host that names a place gets the user's files, the working folder's and `PO_PROFILE` only by passing them. */
export function openPlaces(
  options: WorkspaceOptions & HostSources,
  signal?: AbortSignal,
  keep = KEEP_NOTHING,
): Places {
  const { appName = DEFAULT_APP_NAME, env = process.env, repoRoot, models = {} } = options;
  const namesPlace = [
    repoRoot,
    options.personas,
    options.examples,
    models.profiles,
    models.configured,
    models.fallback,
  ].some(Boolean);
  const counts = (key: "home" | "cwd" | "env"): boolean => !namesPlace || options[key] !== undefined;

  const disk = asDisk(options.fs);
  const cwd = failAs("invalid-option", () =>
    concerning("the working folder", {}, () => resolve(options.cwd ?? ".")),
  );
  const home = options.home === null ? null : options.home ? resolve(cwd, options.home) : processHome();
  const variables = variableNames(appName);
  const operator = home === null ? null : personalScope({ disk, keep }, home, `.${appName}`);
  const personal = counts("home") ? operator : null;

  // The home folder is no repository even where personal sources are off, or they would come back as one.
  const search = (): Search => ({ disk, cwd, home: home ?? processHome(), folderName: `.${appName}` });
  const isSearched = repoRoot === undefined && counts("cwd");
  const repository = repoRoot
    ? namedRepository(search(), repoRoot, options.cwd !== undefined)
    : isSearched
      ? searchRepository(search())
      : null;

  const unpassed = [
    !counts("home") && `home for ~/.${appName}`,
    !counts("cwd") && repoRoot === undefined && "cwd for the repository",
    !counts("env") && `env for ${variables.profile}`,
  ].filter(Boolean);
  return {
    disk,
    appName,
    cwd,
    home,
    env: callerEnvironment(env, variables),
    variables,
    exportedProfile: counts("env") ? inheritedProfile(env, variables) : undefined,
    operator,
    personal,
    repository,
    scopes: [...(personal ? [personal] : []), ...(repository?.scopes ?? [])],
    withheld:
      unpassed.length > 0
        ? `check the name; the options name a place, so others count only when passed: ${unpassed.join(", ")}`
        : undefined,
    pacer: new Pacer(signal),
    keep,
  };
}

function personalScope(places: Pick<Places, "disk" | "keep">, home: string, folderName: string): Scope {
  const base = join(home, folderName);
  const links = dotfileLinks(
    places.disk,
    base,
    home,
    () => readSettings(places, scope).followLinksInto ?? [],
  );
  const scope: Scope = { name: "personal", base, configFolder: base, boundary: null, links };
  return scope;
}

/**
 * The process's home folder. A server's user may have none. An empty or relative `HOME` counts as none too,
 * or the working folder's files would pass for personal ones, which need no approval.
 */
export function processHome(): string | null {
  const home = attempt(() => os.homedir());
  return typeof home === "string" && isAbsolute(home) ? home : null;
}
