import { spawnSync } from "node:child_process";
import { closeSync, fstatSync, openSync, readdirSync, readSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { ProfileRuntime } from "@po-profiles/profile-runtime";
import { COMMAND, library } from "./built.ts";
import { SCRATCH, type Workspace } from "./workspaces.ts";

export type Task = () => unknown;

// An agent that does nothing, so that a launch takes only the time that we add.
const STAND_INS = join(SCRATCH, "bin");
mkdirSync(STAND_INS);
symlinkSync("/bin/true", join(STAND_INS, "claude"));

const WARM_UP = 3;
const LEAST_ROUNDS = 7;
const MAX_ROUNDS = 41;
const BUDGET_MS = 4000;

/** The median milliseconds of each task. They take turns, so that a slow spell of the machine hits all alike. */
export async function interleavedMedians(tasks: readonly Task[]): Promise<number[]> {
  const samples = tasks.map((): number[] => []);
  const deadline = performance.now() + BUDGET_MS;
  for (
    let round = -WARM_UP;
    round < LEAST_ROUNDS || (round < MAX_ROUNDS && performance.now() < deadline);
    round += 1
  ) {
    for (const [index, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      if (round >= 0) samples[index]?.push(performance.now() - start);
    }
  }
  return samples.map(median);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The bare work, with nothing checked or parsed: list each folder, then open, fstat, read and close each file. */
export function floor({ folders }: Workspace, reads = 1): Task {
  return () => {
    for (const folder of folders) {
      for (const name of readdirSync(folder)) {
        for (let read = 0; read < reads; read += 1) {
          const descriptor = openSync(`${folder}/${name}`, "r");
          const { size } = fstatSync(descriptor);
          readSync(descriptor, Buffer.allocUnsafe(size), 0, size, 0);
          closeSync(descriptor);
        }
      }
    }
  };
}

/** A fresh runtime, so that no cache across calls can help. */
export function runtimeIn({ cwd, home }: Workspace): ProfileRuntime {
  return library.createProfileRuntime({ cwd, home, env: {}, trustRepository: true });
}

/** Runs Node with a bare environment, since settings such as NODE_EXTRA_CA_CERTS slow each start. Gives its output. */
export function node({ cwd, home }: Workspace, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { HOME: home, PATH: `${STAND_INS}:${process.env["PATH"]}` },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
  return stdout;
}

export function command(workspace: Workspace, ...args: string[]): string {
  return node(workspace, COMMAND, ...args);
}

export function printTable(
  title: string,
  header: readonly string[],
): (...cells: (string | number)[]) => void {
  const row = (...cells: (string | number)[]): void =>
    console.log(
      `| ${cells.map((cell) => (typeof cell === "number" ? Number(cell.toPrecision(3)) : cell)).join(" | ")} |`,
    );
  console.log(`\n### ${title}\n`);
  row(...header);
  row(...header.map(() => "---"));
  return row;
}
