import os from "node:os";
import { isAbsolute } from "node:path";
import { attempt } from "@po-profiles/profile-diagnostics";

/**
 * The process's home folder. A server's user may have none. An empty or relative `HOME` counts as none too,
 * or the working folder's files would pass for personal ones, which need no approval.
 */
export function processHome(): string | null {
  const home = attempt(() => os.homedir());
  return typeof home === "string" && isAbsolute(home) ? home : null;
}
