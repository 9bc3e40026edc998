import { join } from "node:path";
import { openWorkspace, piAgentFolder, type WorkspaceOptions } from "@po-profiles/profile-config";
import { canonicalPath, exists } from "@po-profiles/profile-confinement";
import { type Diagnostic, Report, warning } from "@po-profiles/profile-diagnostics";
import { LIBRARY_FOLDER, libraryPath } from "./prefill-stage.ts";

/** The personal library of the command and the Pi extension: Pi's own where that exists, so that they share one. */
export function sharedWithPi(options: WorkspaceOptions): {
  prefillRoot: string | null;
  diagnostics: Diagnostic[];
} {
  const workspace = openWorkspace({ ...options, repoRoot: null }, new Report());
  const { disk, env, home, cwd } = workspace;
  const own = libraryPath({ workspace }, "personal");
  if (home === null || own === null) return { prefillRoot: null, diagnostics: [] };
  const pi = join(piAgentFolder(env, cwd, home), LIBRARY_FOLDER);
  if (!exists(disk, pi)) return { prefillRoot: own, diagnostics: [] };
  if (!exists(disk, own) || canonicalPath(disk, own) === canonicalPath(disk, pi))
    return { prefillRoot: pi, diagnostics: [] };
  const problem = {
    file: own,
    message: `this library is not used, because Pi has one at ${pi}`,
    hint: "move its examples there, and remove it",
  };
  return { prefillRoot: pi, diagnostics: [warning("prefill-library-hidden", problem)] };
}
