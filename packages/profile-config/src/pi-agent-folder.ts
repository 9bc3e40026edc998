import { resolve } from "node:path";
import { type Environment, variable } from "./environment.ts";

/** A path from one of Pi's settings, where `~` stands for the home folder. */
export function piPath(base: string, path: string, home: string): string {
  return resolve(
    base,
    path.replace(/^~(?=$|[/\\])/, () => home),
  );
}

/** Where Pi keeps its settings and its prefill library. */
export function piAgentFolder(env: Environment, cwd: string, home: string): string {
  return piPath(cwd, variable(env, "PI_CODING_AGENT_DIR") || "~/.pi/agent", home);
}
