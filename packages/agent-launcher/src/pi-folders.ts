import { join, resolve } from "node:path";
import { LIBRARY_FOLDER } from "@po-profiles/prefill-library";
import {
  callerEnvironment,
  DEFAULT_APP_NAME,
  type Environment,
  processHome,
  variable,
  variableNames,
} from "@po-profiles/profile-config";
import { asDisk, canonicalPath, exists, type FileSystem } from "@po-profiles/profile-confinement";
import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";

/** A path from one of Pi's settings, where `~` stands for the home folder. */
export function piPath(base: string, path: string, home: string): string {
  return resolve(
    base,
    path.replace(/^~(?=$|[/\\])/, () => home),
  );
}

/** Where Pi keeps its settings and its example library. */
export function piAgentFolder(env: Environment, cwd: string, home: string): string {
  return piPath(cwd, variable(env, "PI_CODING_AGENT_DIR") || "~/.pi/agent", home);
}

export interface SharedLibrary {
  /** Null where the process has no home folder. */
  readonly prefillRoot: string | null;
  readonly diagnostics: readonly Diagnostic[];
}

/** The personal example library of the command and the Pi extension. It is Pi's own, where that exists. */
export function sharedWithPi({ cwd = ".", fs }: { cwd?: string; fs?: FileSystem }): SharedLibrary {
  const home = processHome();
  if (home === null) return { prefillRoot: null, diagnostics: [] };
  const disk = asDisk(fs);
  // A persona's `env` must not be able to move the library.
  const env = callerEnvironment(process.env, variableNames(DEFAULT_APP_NAME));
  const own = join(home, `.${DEFAULT_APP_NAME}`, LIBRARY_FOLDER);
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
