import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { type Environment, variable } from "@po-profiles/profile-config";
import { Fault } from "@po-profiles/profile-diagnostics";
import { findWindowsProgram } from "./find-program.ts";
import { npmCommandOf, parseShim } from "./parse-shim.ts";

/** What to hand to `spawn`. */
export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Environment;
  /** The arguments are quoted already. */
  readonly isVerbatim?: boolean;
}

/** More than any shim holds. */
const MAX_SCRIPT_BYTES = 32 * 1024;
const MAX_CMD_LINE = 8191;
const EXECUTABLE = /\.(?:exe|com)$/i;
const SHEBANG = /^#! *(?:\S*\/env +(?:-S +)?)?(\S.*)/;

/**
 * How to start a program on Windows so that it gets its arguments as they are. A batch file needs cmd.exe, which
 * reads them as commands, so the target of a package manager's shim is started directly. Throws where it cannot be.
 */
export function windowsCommand(command: Command, cwd: string): Command {
  const program = findWindowsProgram(command.program, command.env, cwd);
  if (program === null) throw Object.assign(new Error("no such program"), { code: "ENOENT" });
  const found = { ...command, program };
  if (EXECUTABLE.test(program)) return found;
  const direct = /\.(?:cmd|bat)$/i.test(program) ? behindShim(found, cwd) : behindShebang(found, cwd);
  return direct && EXECUTABLE.test(direct.program) ? direct : throughCmd(direct ?? found);
}

function behindShim({ program: file, args, env }: Command, cwd: string): Command | null {
  const [text, folder] = [readStart(file), dirname(file)];
  const interpreterOf = (name: string): string =>
    findWindowsProgram(join(folder, `${name}.exe`), env, cwd) ?? needed(name, env, cwd);

  const npmCommand = npmCommandOf(text);
  if (npmCommand) {
    const node = interpreterOf("node");
    return { program: node, args: [npmScript(npmCommand, node, folder, env), ...args], env };
  }
  const shim = parseShim(text);
  if (!shim) return null;
  const { interpreter, flags, nodePath } = shim;
  const target = resolve(folder, shim.target);
  const modules = [nodePath, variable(env, "NODE_PATH")].filter(Boolean).join(";");
  return {
    program: interpreter ? interpreterOf(interpreter) : needed(target, env, cwd),
    args: interpreter ? [...flags, target, ...args] : args,
    env: nodePath ? { ...env, NODE_PATH: modules } : env,
  };
}

/** npm's own shims prefer an npm that was installed globally to the one that came with Node. */
function npmScript(name: string, node: string, folder: string, env: Environment): string {
  const scriptIn = (prefix: string, file = `${name}-cli.js`): string =>
    join(prefix, "node_modules/npm/bin", file);
  const asker = scriptIn(folder, "npm-prefix.js");
  if (!fs.existsSync(asker)) return scriptIn(folder);
  const installed = scriptIn(execFileSync(node, [asker], { env, encoding: "utf8" }).trim());
  return fs.existsSync(installed) ? installed : scriptIn(folder);
}

function behindShebang({ program: file, args, env }: Command, cwd: string): Command | null {
  const [name, ...flags] = SHEBANG.exec(readStart(file))?.[1]?.trim().split(/\s+/) ?? [];
  if (name) return { program: needed(basename(name), env, cwd), args: [...flags, file, ...args], env };
  // Windows knows what opens a file by its ending.
  if (extname(file)) return null;
  throw new Fault("invalid", {
    message: `${file} is not a program`,
    hint: "name the program that runs it first",
  });
}

function needed(name: string, env: Environment, cwd: string): string {
  const program = findWindowsProgram(name, env, cwd);
  if (program !== null) return program;
  throw new Fault("missing", {
    message: `it needs ${name}, which is not there`,
    hint: "install it, or add its folder to PATH",
  });
}

/** Quotes make most signs plain for cmd.exe. For the others, no escape holds in every use that a script may make of them. */
function throughCmd({ program, args, env }: Command): Command {
  const refusal = (why: string): Fault =>
    new Fault("invalid", {
      message: `it runs through cmd.exe, which ${why}`,
      hint: `name the program that ${basename(program)} starts instead, or pass the text in a file`,
    });
  if (program.includes("%")) throw refusal("would change the % in its path");
  const words = args.map((arg, index) => {
    const sign = /["%!^\0-\x08\n-\x1f]/.exec(arg)?.[0];
    const named = sign && sign < " " ? "line break or control character" : sign;
    if (named) throw refusal(`would change the ${named} in argument ${index + 1}`);
    // A backslash before the closing quote would escape it.
    return /^[\w./\\:@+-]+$/.test(arg) ? arg : `"${arg.replace(/(?<!\\)\\+$/, "$&$&")}"`;
  });
  const cmd = join(process.env["SystemRoot"] ?? "C:/Windows", "System32/cmd.exe");
  const line = ["/d", "/s", "/v:off", "/c", `"${[`"${program}"`, ...words].join(" ")}"`];
  if ([cmd, ...line].join(" ").length > MAX_CMD_LINE) throw refusal("takes at most 8,191 characters");
  return { program: cmd, args: line, env, isVerbatim: true };
}

function readStart(file: string): string {
  const buffer = Buffer.alloc(MAX_SCRIPT_BYTES);
  const descriptor = fs.openSync(file, "r");
  try {
    return buffer.toString("utf8", 0, fs.readSync(descriptor, buffer));
  } finally {
    fs.closeSync(descriptor);
  }
}
