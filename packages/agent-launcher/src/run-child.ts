import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { canonicalPath, realDisk } from "@po-profiles/profile-confinement";
import { failure, Fault, type Problem } from "@po-profiles/profile-diagnostics";
import type { Environment } from "@po-profiles/profile-runtime";
import { forwardSignals } from "./forward-signals.ts";
import { openNamelessFile } from "./private-files.ts";
import { type Command, windowsCommand } from "./windows-command.ts";

export interface Child {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Environment;
}

/** An exit status, or the signal that ended the process. */
export type Ending = number | NodeJS.Signals;

/** A shell stops a loop only for a command that a signal ended. Others would dump core, or mean something to Node. */
const REPEATED_SIGNALS: readonly NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGKILL", "SIGTERM"];
const MAX_QUESTION_MS = 60_000;

/** Runs a program on our own standard streams, with no shell, until it ends. */
export function runChild(child: Child): Promise<Ending> {
  return run(child, { stdio: "inherit" });
}

/**
 * What a program prints when it is asked something. Null if it fails, or takes too long.
 * It prints to a file, because OpenCode ends without waiting for a full pipe to be read.
 */
export async function askChild(child: Child, cwd: string): Promise<string | null> {
  const output = openNamelessFile();
  try {
    const signal = AbortSignal.timeout(MAX_QUESTION_MS);
    const ending = await run(child, { cwd, stdio: ["ignore", output.writer, "ignore"], signal });
    return ending === 0 ? fs.readFileSync(output.reader, "utf8") : null;
  } finally {
    for (const descriptor of Object.values(output)) fs.closeSync(descriptor);
  }
}

/** Ends this process as the child ended. */
export function endAs(ending: Ending): void {
  process.exitCode = typeof ending === "number" ? ending : 128 + os.constants.signals[ending];
  if (typeof ending !== "number" && REPEATED_SIGNALS.includes(ending)) process.kill(process.pid, ending);
}

async function run({ program, args, env }: Child, options: SpawnOptions): Promise<Ending> {
  let child: ChildProcess | undefined;
  // Listening starts first: a signal that came between the start and the listener would end us, and not the child.
  const stopForwarding = forwardSignals((signal) => child?.kill(signal));
  try {
    return await new Promise<Ending>((resolve, reject) => {
      const cwd = String(options.cwd ?? process.cwd());
      const asked: Command = { program, args, env: withWorkingFolder(env, cwd) };
      const start = process.platform === "win32" ? windowsCommand(asked, cwd) : asked;
      child = spawn(start.program, start.args, {
        ...options,
        env: start.env,
        windowsVerbatimArguments: start.isVerbatim,
      });
      child.on("exit", (status, signal) => resolve(signal ?? status ?? 1));
      // An error of a running child is a signal that it may not be sent, as under sudo. It is still ours to wait for.
      child.on("error", (error) => child?.pid === undefined && reject(error));
    });
  } catch (thrown) {
    throw failure("launch-failed", whyNotStarted(program, thrown));
  } finally {
    stopForwarding();
  }
}

/** After `-C`, the shell's PWD names the wrong folder, and some agents go by it. */
function withWorkingFolder(env: Environment, cwd: string): Environment {
  const named = env["PWD"];
  return named === undefined || canonicalPath(realDisk, named) === cwd ? env : { ...env, PWD: cwd };
}

function whyNotStarted(program: string, thrown: unknown): Problem {
  const because = (cause: string, hint: string | undefined): Problem => ({
    message: `cannot start "${program}": ${cause}`,
    hint,
  });
  if (thrown instanceof Fault) return because(thrown.message, thrown.hint);
  const { code } = thrown as NodeJS.ErrnoException;
  switch (code) {
    case "ENOENT":
    case "ERR_INVALID_ARG_VALUE":
      return because(
        "there is no such program",
        /\s/.test(program)
          ? "no shell is used: give each argument as a word of its own"
          : "install it, or add its folder to PATH",
      );
    case "EACCES":
      return because("permission denied", "check that it is an executable file");
    case "E2BIG":
    case "ENAMETOOLONG":
      return because(
        "its arguments and environment are larger than the system allows",
        "shorten the largest of them",
      );
    default:
      return because(`the system error ${code}`, "check that it runs by itself");
  }
}
