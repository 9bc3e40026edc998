/** What a package manager's `.cmd` file would start. */
export interface Shim {
  /** From the shim's own folder. */
  readonly target: string;
  /** Undefined where the target is a program itself. */
  readonly interpreter: string | undefined;
  readonly flags: readonly string[];
  /** The folders that pnpm puts in front of NODE_PATH. */
  readonly nodePath: string | undefined;
}

const CALL = /^(?<before>.*?)"%(?:dp0%|~dp0)\\(?<target>[^"%]+)" +%\*$/;
const INTERPRETER =
  /^(?:endLocal & goto #_undefined_# .* & "%_prog%"|(?<name>[\w.-]+))(?<flags>(?: +-[\w=.-]+)*) +$/;
// All else that npm, pnpm and Corepack write in a shim.
const SCAFFOLDING = [
  /^(?:|ECHO off|SETLOCAL|GOTO start|:start|:find_dp0|CALL :find_dp0|SET dp0=%~dp0|EXIT \/b|\)|\) ELSE \()$/,
  /^IF (?:EXIST "[^"]+"|NOT DEFINED NODE_PATH) \($/,
  /^SET (?:"_prog=[^"]+"|PATHEXT=%PATHEXT:;\.JS;=;%|"NODE_PATH=[^%"]+(?:%NODE_PATH%)?")$/,
];

/** Null for a batch file that does anything more than start its target, since skipping it would lose that. */
export function parseShim(text: string): Shim | null {
  const lines = text.split("\n").map((line) => line.trim().replace(/^@/, ""));
  const others = lines.filter((line) => !SCAFFOLDING.some((known) => known.test(line)));
  const calls = others.map((line) => CALL.exec(line)?.groups);
  const { before = "", target } = calls.at(-1) ?? {};
  // Some have the call twice: for an interpreter that lies beside them, and else for the one in PATH.
  const maxCalls = lines.includes(") ELSE (") ? 2 : 1;
  if (!target || calls.length > maxCalls || calls.some((call) => call?.["target"] !== target)) return null;

  const assigned = (pattern: RegExp): string | undefined =>
    lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])[0];
  const start = INTERPRETER.exec(before)?.groups;
  const interpreter = start && (start["name"] ?? assigned(/^SET "_prog=([\w.-]+)"$/));
  // `call` and `start` are words of cmd.exe, and no programs.
  if (before && (!interpreter || /^(?:call|start)$/i.test(interpreter))) return null;
  const flags = start?.["flags"]?.match(/\S+/g) ?? [];
  return { target, interpreter, flags, nodePath: assigned(/^SET "NODE_PATH=([^%"]+)"$/) };
}

/** Whether it is the `npm.cmd` or the `npx.cmd` that comes with Node. These two have a form of their own. */
export function npmCommandOf(text: string): string | undefined {
  return /^"%NODE_EXE%" "%(NP[MX])_CLI_JS%" %\*\s*$/m.exec(text)?.[1]?.toLowerCase();
}
