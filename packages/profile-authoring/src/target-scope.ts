import { join, relative, sep } from "node:path";
import {
  MAX_CONFIG_BYTES,
  openInScope,
  openWorkspace,
  parseSelector,
  type Scope,
  type Workspace,
} from "@po-profiles/profile-config";
import { ancestors, ensureFolder, exists, updateFile } from "@po-profiles/profile-confinement";
import {
  asFault,
  atTheEdge,
  attempt,
  failAs,
  failure,
  Fault,
  HINTS,
  ProfileError,
  Report,
} from "@po-profiles/profile-diagnostics";
import {
  type ScopeSurvey,
  type SelectedPersona,
  selectPersona,
  surveyScope,
} from "@po-profiles/profile-discovery";
import { decodeText } from "@po-profiles/profile-formats";
import type { RuntimeOptions } from "@po-profiles/profile-runtime";
import { applyOptions, freshCaller } from "@po-profiles/profile-runtime/adapter";

const BYTE_ORDER_MARK = "\ufeff";

export interface AuthoringOptions extends RuntimeOptions {
  /** Write below `~/.po` instead of in the repository. */
  readonly personal?: boolean | undefined;
}

/** The scope that is written to. */
export interface Target {
  readonly workspace: Workspace;
  readonly scope: Scope;
}

/** A target, with the options by which personas are looked up for it. */
export interface Authoring extends Target {
  readonly options: RuntimeOptions;
}

/** In a repository it is the nearest `.po`, else the root. Outside any, the working folder becomes one. */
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
        hint: HINTS.personal,
      });
}

/** Runs one public function: the options are validated, and whatever ends it is a `ProfileError`. */
export async function withTarget<T>(
  given: AuthoringOptions,
  work: (target: Authoring) => Promise<T>,
): Promise<T> {
  try {
    const { personal, ...rest } = { ...given };
    const options = applyOptions([rest]);
    return await work({ ...openTarget({ ...options, personal }), options });
  } catch (thrown) {
    throw atTheEdge(thrown);
  }
}

/** Selects a persona as a runtime with the same options would. */
export async function lookUp(
  { options, workspace }: Authoring,
  profile: string,
  purpose: "print" | "inspect",
): Promise<SelectedPersona> {
  const report = new Report();
  const selected = await freshCaller(options)(
    { profile },
    (call) => selectPersona(call, profile, purpose),
    report,
  );
  if (!selected) throw failure("invalid-option", { message: "a persona's name is needed" });
  workspace.report.add(report.diagnostics);
  return selected;
}

export function withoutScope(selector: string): string {
  return parseSelector(selector).name;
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

/**
 * Edits or creates a file in the scope's `.po`, under a lock. A link stays a link, and a byte order mark stays.
 * `edit` gives null to leave the file alone, and `byHand` is the hint if it cannot be saved. Tells whether it changed.
 */
export async function editScopeFile(
  target: Target,
  name: string,
  edit: (stored: string | null) => { readonly text: string; readonly byHand?: string } | null,
): Promise<boolean> {
  const { workspace, scope } = target;
  const { disk } = workspace;
  const named = join(scope.configFolder, name);
  const folder = ensureInScope(target, scope.configFolder);
  let isEdited = false;
  try {
    const isNew = !exists(disk, named);
    const file = isNew ? join(folder, name) : openInScope(disk, scope, scope.configFolder).realPathOf(name);
    const isHardLinked = !isNew && disk.lstatSync(file).nlink > 1;
    await updateFile(disk, file, { limit: MAX_CONFIG_BYTES, shared: true }, (current) => {
      const stored = current && failAs("invalid-config", () => decodeText(current, named));
      const mark = current && Buffer.from(current).indexOf(BYTE_ORDER_MARK) === 0 ? BYTE_ORDER_MARK : "";
      const edited = edit(stored);
      if (edited && isHardLinked) {
        const message = "the file is unchanged: replacing it would break its hard link";
        throw failure("write-failed", { file: named, message, hint: edited.byHand });
      }
      isEdited = edited !== null;
      return edited && mark + edited.text;
    });
  } catch (thrown) {
    throw writeFailure(thrown, named);
  }
  return isEdited;
}

/** Puts a copy of a schema in `.po` for editors, since a path into an installation would hold on one machine only. */
export async function addSchemaFile(target: Target, name: string, schema: object): Promise<void> {
  if (exists(target.workspace.disk, join(target.scope.configFolder, name))) return;
  await editScopeFile(target, name, () => ({ text: `${JSON.stringify(schema, null, 2)}\n` }));
}

/** Refuses an edit unless the new text, parsed again, means what was intended. So no odd layout can lose a setting. */
export function verifyEdit(file: string, byHand: string, isAsMeant: () => boolean): void {
  try {
    if (isAsMeant()) return;
  } catch (thrown) {
    if (!(thrown instanceof ProfileError)) throw thrown;
  }
  const message = "the file is unchanged: its layout cannot be edited safely";
  throw failure("write-failed", { file, message, hint: byHand });
}

export function writing<T>(file: string, write: () => T): T {
  const result = attempt(write);
  if (result instanceof Fault) throw writeFailure(result, file);
  return result;
}

function writeFailure(thrown: unknown, file: string): Error {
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
