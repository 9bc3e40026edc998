import { basename, join } from "node:path";
import { exists, replaceFile } from "@po-profiles/profile-confinement";
import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import { AGENTS_FOLDER } from "@po-profiles/profile-discovery";
import { addToCatalog } from "./edit-catalog.ts";
import { findPersonas } from "./find-personas.ts";
import {
  type AuthoringOptions,
  ensureInScope,
  survey,
  type Target,
  withTarget,
  writing,
} from "./target-scope.ts";

export interface InitResult {
  readonly file: string;
  readonly isNew: boolean;
  readonly addedRoots: readonly string[];
  /** How many persona folders the new roots reach. */
  readonly found: number;
  readonly diagnostics: readonly Diagnostic[];
}

/** Creates a scope's `profiles.yaml`, or adds to it, so that its roots reach the persona folders that are there. */
export function initScope(options: AuthoringOptions = {}): Promise<InitResult> {
  return withTarget(options, declareRoots);
}

async function declareRoots(target: Target): Promise<InitResult> {
  const { catalog, folders } = await survey(target);
  const { file, form, roots: declared, entries } = catalog;
  const { disk, report } = target.workspace;
  const isNew = !exists(disk, file);
  const reached = new Set([...folders.values()].flat());
  const unreached = findPersonas(target).filter(
    ({ path, root }) => !reached.has(path) && !declared.some(({ value }) => value === root),
  );

  if (form === "flat") {
    const problem = (path: string): Diagnostic =>
      warning("persona-passed-over", {
        file: path,
        message: `the flat form of profiles.yaml has no roots, so "${basename(path)}" is not reached`,
        hint: 'move the entries below "entries:", and run init again',
      });
    return { file, isNew, addedRoots: [], found: 0, diagnostics: unreached.map(({ path }) => problem(path)) };
  }

  const addedRoots = [...new Set(unreached.map(({ root }) => root))];
  if (addedRoots.length + declared.length + entries.length === 0) {
    // Git keeps no empty folder, and in a clone a root that does not exist is an error.
    const keeper = join(ensureInScope(target, join(target.scope.base, AGENTS_FOLDER)), ".gitkeep");
    if (!exists(disk, keeper)) writing(keeper, () => replaceFile(disk, keeper, "", {}));
    addedRoots.push(AGENTS_FOLDER);
  }
  if (addedRoots.length > 0) await addToCatalog(target, { roots: addedRoots });
  return { file, isNew, addedRoots, found: unreached.length, diagnostics: report.diagnostics };
}
