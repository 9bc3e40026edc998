import crypto from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import { dirname, join, resolve } from "node:path";
import { isRunning, machineId, realDisk, removeFile, replaceFile } from "@po-profiles/profile-confinement";
import {
  asFault,
  attempt,
  concerning,
  type Diagnostic,
  failAs,
  failure,
  Fault,
} from "@po-profiles/profile-diagnostics";
import type { PlannedFile } from "./agent.ts";

/** A home folder may be shared between machines, and a process id means something on one of them only. */
const prefix = (): string => `po-launch-${machineId()}-`;

/** A new path whose name says which process owns it, so that a later launch can tell when it was left behind. */
export function privatePath(ending: string, folder: string = os.tmpdir()): string {
  return resolve(folder, `${prefix()}${process.pid}-${crypto.randomBytes(8).toString("hex")}${ending}`);
}

/** A file for text that may hold keys. Its name is removed at once, so nothing stays if we are killed. */
export function openNamelessFile(): Readonly<Record<"writer" | "reader", number>> {
  const file = privatePath(".txt");
  try {
    const descriptors = { writer: fs.openSync(file, "wx", 0o600), reader: fs.openSync(file, "r") };
    fs.rmSync(file);
    return descriptors;
  } catch (thrown) {
    const fault = asFault(thrown).about("the temporary folder", { file: dirname(file) });
    throw failure(
      "launch-failed",
      fault.with({ hint: "set TMPDIR, or TEMP on Windows, to a folder that you can write in" }),
    );
  }
}

/** Writes a plan's files, runs the agent, and removes them. `report` is told what could not be rescued from them. */
export async function withFiles<T>(
  files: readonly PlannedFile[],
  run: () => Promise<T>,
  report: (notices: readonly Diagnostic[]) => void,
): Promise<T> {
  const madeFolders: string[] = [];
  try {
    for (const file of files) {
      const folder = dirname(file.path);
      sweep(folder, file.isInUse);
      const write = (): void => {
        if (fs.mkdirSync(folder, { recursive: true, mode: 0o700 })) madeFolders.push(folder);
        replaceFile(realDisk, file.path, file.text, { mode: 0o600 });
      };
      failAs("launch-failed", () => concerning("the agent's private file", { file: file.path }, write));
    }
    return await run();
  } finally {
    for (const { path, rescue } of files.filter(({ isInUse }) => !isInUse)) {
      if (rescue) report(await rescue());
      attempt(() => removeFile(realDisk, path));
    }
    // This fails, as it should, where the agent has put something there.
    for (const folder of madeFolders) attempt(() => fs.rmdirSync(folder));
  }
}

/** Removes the files of launches that were killed, or that had to leave them. */
function sweep(folder: string, isInUse: PlannedFile["isInUse"]): void {
  const names = attempt(() => fs.readdirSync(folder));
  const pattern = new RegExp(`^${prefix()}(\\d+)-[\\da-f]{16}\\.`);
  for (const name of names instanceof Fault ? [] : names) {
    const [path, owner] = [join(folder, name), pattern.exec(name)?.[1]];
    if (owner && !isRunning(Number(owner))) attempt(() => isInUse?.(path) || fs.rmSync(path));
  }
}
