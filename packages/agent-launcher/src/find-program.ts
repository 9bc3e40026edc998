import { extname, resolve } from "node:path";
import { type Environment, variable } from "@po-profiles/profile-config";
import { realDisk } from "@po-profiles/profile-confinement";
import { orNull } from "@po-profiles/profile-diagnostics";

const USUAL_ENDINGS = [".com", ".exe", ".bat", ".cmd"];

/**
 * The file that a program's name means on Windows, or null. Windows itself would look in the working folder first,
 * where a clone may keep a `git.exe` or a `claude.cmd`. Here a bare name means a file in PATH, as on other systems.
 */
export function findWindowsProgram(name: string, env: Environment, cwd: string): string | null {
  const setting = (key: string): string[] =>
    (variable(env, key) ?? variable(process.env, key) ?? "").split(";").filter(Boolean);
  const folders = /[/\\]/.test(name) ? [cwd] : setting("PATH").map((folder) => folder.replaceAll('"', ""));
  const known = [...new Set([...setting("PATHEXT"), ...USUAL_ENDINGS].map((ending) => ending.toLowerCase()))];
  const endings = known.includes(extname(name).toLowerCase()) ? ["", ...known] : known;
  const candidates = (among: readonly string[]): string[] =>
    folders.flatMap((folder) => among.map((ending) => resolve(cwd, folder, name + ending)));
  // A file with no ending comes last, since npm puts a script for sh beside each of its .cmd files.
  return [...candidates(endings), ...candidates([""])].find(isProgram) ?? null;
}

/** It does not follow links: those by which the Microsoft Store installs a program can only be started. */
function isProgram(path: string): boolean {
  return orNull(() => realDisk.lstatSync(path, { throwIfNoEntry: false }))?.isDirectory() === false;
}
