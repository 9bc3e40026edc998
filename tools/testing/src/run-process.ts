import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Tree } from "./tree.ts";

/** The root package as `npm run build` leaves it. */
export const BUILT = join(import.meta.dirname, "../../../dist");

const USUAL = { darwin: "Library/Application Support", win32: "AppData/Local" }[String(process.platform)];
/** Where this system keeps our state and our data, in a tree whose `home/` is the home folder. */
export const STATE = `home/${USUAL ?? ".local/state"}/po`;
export const DATA = `home/${USUAL ?? ".local/share"}/po`;

export interface ProcessOptions {
  readonly cwd?: string;
  /** The whole environment, besides `PATH`. */
  readonly env?: NodeJS.ProcessEnv;
  /** Null leaves standard input open. */
  readonly input?: string | Uint8Array | null;
  readonly uid?: number;
}

export interface Output {
  stdout: string;
  stderr: string;
}

export interface Ended extends Readonly<Output> {
  readonly status: number | null;
  readonly signal: string | null;
}

/** A process that can be awaited for its end, and watched or signalled before that. */
export type Running = Promise<Ended> & {
  readonly child: ChildProcessWithoutNullStreams;
  readonly output: Readonly<Output>;
};

export function runProcess(
  [program = "", ...args]: readonly string[],
  options: ProcessOptions = {},
): Running {
  const { cwd, env, uid, input = "" } = options;
  const child = spawn(program, args, { cwd, uid, env: { PATH: process.env["PATH"], ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
  // A process may end without reading its input.
  child.stdin.on("error", () => undefined);
  if (input !== null) child.stdin.end(input);
  const ended = once(child, "close").then(() => ({
    ...output,
    status: child.exitCode,
    signal: child.signalCode,
  }));
  return Object.assign(ended, { child, output });
}

/** Runs the built command in a tree's `repo/`, with its `home/` as the home folder. */
export function runCommand(tree: Tree, args: readonly string[], options: ProcessOptions = {}): Running {
  for (const folder of ["home", "repo"]) tree.fs.mkdirSync(tree.path(folder), { recursive: true });
  const env = { HOME: tree.path("home"), USERPROFILE: tree.path("home"), ...options.env };
  return runProcess([process.execPath, join(BUILT, "po-profiles.js"), ...args], {
    cwd: tree.path("repo"),
    ...options,
    env,
  });
}

/** The options that put a runtime in a tree's `repo/`, with its `home/` as the home folder. */
export function placesIn(tree: Tree): {
  fs: Tree["fs"];
  cwd: string;
  home: string;
  env: Record<string, string>;
} {
  return { fs: tree.fs, cwd: tree.path("repo"), home: tree.path("home"), env: {} };
}
