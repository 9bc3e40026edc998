import crypto from "node:crypto";
import os from "node:os";
import { Fault, fileFault, asFault, attempt } from "@po-profiles/profile-diagnostics";
import { digestOf } from "./digest.ts";
import { type Disk, realDisk } from "./file-system.ts";
import { childPath, exists } from "./paths.ts";

const CLAIM = /^\.write\.(?<machine>[0-9a-f]{12})\.(?<pid>\d+)\.[0-9a-f-]{36}\.lock$/;
// A holder's work is a few synchronous calls, so a claim this old is not coming back.
const ABANDONED_MS = 10_000;
const PATIENCE_MS = 30_000;

/** Throws `changed` if the lock was given up for abandoned. Call it just before the step that commits. */
export type ConfirmLock = () => void;

/**
 * Runs synchronous work while no other process holds this folder's lock.
 *
 * Each writer creates a claim, a uniquely named regular file, and then lists the folder. It goes ahead
 * only if it sees no other live claim, so of two writers at least one sees the other. Nobody reuses a
 * name, so removing a dead writer's claim can never remove a live one.
 */
export async function withLock<T>(disk: Disk, folder: string, work: (confirm: ConfirmLock) => T): Promise<T> {
  const machine = machineId();
  const deadline = Date.now() + PATIENCE_MS;
  for (let round = 1; Date.now() < deadline; round += 1) {
    const name = `.write.${machine}.${process.pid}.${crypto.randomUUID()}.lock`;
    const claim = childPath(folder, name);
    try {
      disk.closeSync(disk.openSync(claim, "wx", 0o600));
      const others = disk.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.name !== name);
      if (!others.some((entry) => entry.isFile() && isLiveClaim(disk, folder, entry.name, machine))) {
        return work(() => {
          if (!exists(disk, claim)) throw fileFault("changed");
        });
      }
    } catch (thrown) {
      throw asFault(thrown);
    } finally {
      release(disk, claim);
    }
    await new Promise((resume) => setTimeout(resume, Math.random() * Math.min(100, round * 5)));
  }
  throw fileFault("locked");
}

// Claims of this process that could not be removed. Its pid is alive, but they are not.
const released = new Set<string>();

function release(disk: Disk, claim: string): void {
  if (attempt(() => disk.rmSync(claim, { force: true })) instanceof Fault) released.add(claim);
  else released.delete(claim);
}

/** Removes the claim if its owner is gone. Age decides where a pid cannot: it was reused, or is another machine's. */
function isLiveClaim(disk: Disk, folder: string, name: string, machine: string): boolean {
  const owner = CLAIM.exec(name)?.groups;
  if (!owner) return false;
  const claim = childPath(folder, name);
  const stats = attempt(() => disk.lstatSync(claim));
  if (stats instanceof Fault) return stats.reason !== "missing";
  const hasExited = owner["machine"] === machine && !isRunning(Number(owner["pid"]));
  if (!hasExited && !released.has(claim) && Math.abs(Date.now() - stats.mtimeMs) < ABANDONED_MS) return true;
  release(disk, claim);
  return false;
}

export function isRunning(pid: number): boolean {
  const signalled = attempt(() => process.kill(pid, 0));
  return !(signalled instanceof Fault) || signalled.reason === "denied";
}

/** Names the space in which our pids mean something: containers can share a folder and a host name. */
export function machineId(): string {
  const namespace = attempt(() => realDisk.readlinkSync("/proc/self/ns/pid"));
  return digestOf(`${os.hostname()} ${typeof namespace === "string" ? namespace : ""}`).slice(0, 12);
}
