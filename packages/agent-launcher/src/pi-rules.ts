// What both the launcher and the extension must know of Pi: its options, its folders and its tools.
import { join, resolve } from "node:path";
import { type Allows, kindOfTool } from "@po-profiles/persona-identity";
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

/** The options with which Pi goes on with an earlier conversation. */
export const PI_RESUMES = ["--continue", "-c", "--resume", "-r", "--session", "--session-id", "--fork"];
/** Off by default in Pi, which searches through its shell. */
const SEARCH_TOOLS = ["grep", "find", "ls"];
/** The tools of MCP servers, which limits do not cover, and Pi's two ways to reach them. */
const MCP_TOOL =
  /^(?:mcp__.+|list_mcp_resources|list_mcp_resource_templates|read_mcp_resource|tool_search|codemode)$/;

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

/**
 * Which of Pi's tools a persona may use, out of those that are `active` without it. Under a limit, a tool of an
 * unknown kind goes too, because it may start a subagent. Where the shell goes, Pi's search tools take its place.
 */
export function piToolsFor(allows: Allows, active: readonly string[]): string[] {
  if (allows.edit && allows.shell && allows.web) return [...active];
  const kept = active.filter((name) => {
    const kind = kindOfTool(name);
    // An extension's `search` may search anything, so only Pi's own tools count as reading.
    if (kind === "read") return name === "read" || SEARCH_TOOLS.includes(name);
    return kind ? allows[kind] : MCP_TOOL.test(name);
  });
  const losesShell = !allows.shell && active.some((name) => kindOfTool(name) === "shell");
  return [...new Set([...kept, ...(losesShell ? SEARCH_TOOLS : [])])];
}
