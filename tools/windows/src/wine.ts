import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const IS_WINDOWS = process.platform === "win32";
/** The Windows build of Node, with its npm beside it. */
export const WINDOWS_NODE = IS_WINDOWS
  ? process.execPath
  : join(import.meta.dirname, "../.installed/node.exe");

export function installWindowsNode(): void {
  if (existsSync(WINDOWS_NODE)) return;
  const from = ["--platform", "win-64", "-c", "conda-forge", "--no-deps", "nodejs=22.22.2"];
  execFileSync("micromamba", ["create", "-qy", "-p", dirname(WINDOWS_NODE), ...from], { stdio: "inherit" });
}

/** vitest calls this to set up a Windows in a temporary folder. The result ends its processes and removes it. */
export function setup(): () => void {
  const prefix = mkdtempSync(join(tmpdir(), "po-wine-"));
  // Wine would offer to download .NET and a browser engine. It decodes file names by the locale.
  Object.assign(process.env, {
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    LC_ALL: "C.UTF-8",
  });
  const stop = (): void => {
    for (const flag of ["--kill", "--wait"]) spawnSync("wineserver", [flag]);
    rmSync(prefix, { recursive: true, force: true });
  };
  try {
    // The server stays between two programs, and leaves by itself should this process be killed.
    execFileSync("wineserver", ["--persistent=60"], { stdio: "ignore" });
    execFileSync("wine", ["wineboot", "--init"], { stdio: "ignore" });
    execFileSync("wine", ["winecfg", "-v", "win10"], { stdio: "ignore" });
  } catch (cause) {
    stop();
    throw new Error("Wine did not start. On Debian and Ubuntu, install wine and wine64.", { cause });
  }
  return stop;
}
