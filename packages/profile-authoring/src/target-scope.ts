import { relative, sep } from "node:path";
import {
  openInScope,
  openWorkspace,
  type Scope,
  type Workspace,
  type WorkspaceOptions,
} from "@po-profiles/profile-config";
import { ancestors, ensureFolder, exists } from "@po-profiles/profile-confinement";
import { asFault, attempt, failure, Fault, Report } from "@po-profiles/profile-diagnostics";
import { type ScopeSurvey, surveyScope } from "@po-profiles/profile-discovery";

export interface AuthoringOptions extends WorkspaceOptions {
  /** Write below `~/.po` instead of in the repository. */
  readonly personal?: boolean;
}

/** The scope that is written to. */
export interface Target {
  readonly workspace: Workspace;
  readonly scope: Scope;
}

/** Outside any repository, the working folder becomes one. */
export function openTarget(options: AuthoringOptions): Target {
  const report = new Report();
  let workspace = openWorkspace(options, report);
  if (!options.personal && !workspace.repository)
    workspace = openWorkspace(
      { ...options, home: workspace.personal && workspace.home, repoRoot: workspace.cwd },
      report,
    );
  const scope = options.personal ? workspace.personal : workspace.repository?.scopes.at(-1);
  if (scope) return { workspace, scope };
  throw options.personal
    ? failure("invalid-option", {
        message: "there is no home folder to write to",
        hint: "give the option home",
      })
    : failure("invalid-option", {
        message: "the home folder is never a repository",
        hint: "pass --personal, or go to a project",
      });
}

/** No folder outside a repository is looked at, approved or not, so that none is written to. */
export function survey({ workspace, scope }: Target): Promise<ScopeSurvey> {
  return surveyScope(workspace, scope);
}

/** Makes sure that a folder of the scope exists, and gives its real path. No link leads a write out of a repository. */
export function ensureInScope({ workspace: { disk }, scope }: Target, path: string): string {
  return writing(path, () => {
    const nearest = [...ancestors(path)].find((folder) => exists(disk, folder)) ?? path;
    openInScope(disk, scope, nearest);
    return ensureFolder(disk, path);
  });
}

export function writing<T>(file: string, write: () => T): T {
  const result = attempt(write);
  if (result instanceof Fault) throw writeFailure(result, file);
  return result;
}

export function writeFailure(thrown: unknown, file: string): Error {
  const refusal = asFault(thrown);
  return failure(
    refusal.reason === "exists" ? "already-exists" : "write-failed",
    refusal.about("this path", { file }),
  );
}

/** A path as a catalog spells it. */
export function declaredPath({ scope }: Target, path: string): string {
  return relative(scope.base, path).replaceAll(sep, "/");
}
