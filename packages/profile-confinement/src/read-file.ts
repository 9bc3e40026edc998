import { constants } from "node:fs";
import { asFault, attempt, fileFault, tooLarge } from "@po-profiles/profile-diagnostics";
import type { Disk, FileStats } from "./file-system.ts";
import { isInside, realPathOf } from "./paths.ts";
import { SETTLE_MS } from "./settle.ts";

export interface ReadOptions {
  /** The most bytes that the file may hold. */
  readonly limit: number;
  /** Refuse a file whose device, inode, size or modification time differs after the read. */
  readonly stable?: boolean;
  /** Refuse, as `changed`, a file that an editor is in the middle of saving. It is for reads inside `untilSettled`. */
  readonly settled?: boolean;
}

// Should the file have been swapped since it was listed, a FIFO must not block and a link is not followed.
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW | constants.O_NOCTTY;
const descriptorFolders = new WeakMap<Disk, string | null>();

/** Reads a regular file at a path without links. No byte is read until the open descriptor has been checked. */
export function readFile(
  disk: Disk,
  realPath: string,
  boundary: string | null,
  options: ReadOptions,
): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = disk.openSync(realPath, READ_FLAGS);
    const opened = disk.fstatSync(descriptor);
    if (boundary !== null && !isInside(boundary, whereIs(disk, descriptor, opened, realPath))) {
      throw fileFault("outside");
    }
    if (!opened.isFile()) throw fileFault("not-regular");
    const bytes = readToEnd(disk, descriptor, opened.size, options);
    if (options.stable && !isUnchanged(opened, disk.lstatSync(realPath))) throw fileFault("changed");
    if (options.settled && isBeingSaved(disk, descriptor, opened, bytes.length)) throw fileFault("changed");
    return bytes;
  } catch (thrown) {
    const fault = asFault(thrown);
    // It was there a moment ago, unless its name is not UTF-8 and was listed wrongly.
    const hasGone =
      (options.settled || options.stable) && fault.reason === "missing" && !realPath.includes("\ufffd");
    const refusal = hasGone ? fileFault("changed") : fault;
    throw refusal.isPassing ? refusal.with({ file: realPath }) : refusal;
  } finally {
    if (descriptor !== undefined) attempt(() => disk.closeSync(descriptor as number));
  }
}

/** An editor empties a file before it writes. One that is old, not empty and was read whole needs no second look. */
function isBeingSaved(disk: Disk, descriptor: number, opened: FileStats, length: number): boolean {
  const isRecent = Math.abs(Date.now() - opened.mtimeMs) < SETTLE_MS;
  if (!isRecent && length > 0 && length === opened.size) return false;
  // Two saves can fall in one tick of the file system's clock, so the length counts too.
  return (
    (isRecent && (length === 0 || length !== opened.size)) || !isUnchanged(opened, disk.fstatSync(descriptor))
  );
}

/**
 * Where an open file really is. Linux says so itself, which no swap can fool. Elsewhere the path is
 * resolved again and must still hold the same file, which narrows the race but does not close it.
 */
function whereIs(disk: Disk, descriptor: number, opened: FileStats, path: string): string {
  const descriptors = descriptorFolder(disk);
  if (descriptors !== null) return disk.readlinkSync(descriptors + descriptor);
  const real = realPathOf(disk, path);
  if (!isSameNode(opened, disk.lstatSync(real))) throw fileFault("changed");
  return real;
}

/** Resolved once, since going through the link `/proc/self` costs each read a lookup more. */
function descriptorFolder(disk: Disk): string | null {
  let folder = descriptorFolders.get(disk);
  if (folder === undefined) {
    try {
      folder = process.platform === "linux" ? `/proc/${disk.readlinkSync("/proc/self")}/fd/` : null;
    } catch {
      // There is no /proc, or a sandbox such as Deno's keeps us from it.
      folder = null;
    }
    descriptorFolders.set(disk, folder);
  }
  return folder;
}

function readToEnd(disk: Disk, descriptor: number, size: number, { limit }: ReadOptions): Uint8Array {
  if (size > limit) throw tooLarge(limit);
  // One spare byte shows a file that has grown since it was measured.
  let buffer = Buffer.allocUnsafe(size + 1);
  let length = 0;
  for (;;) {
    const count = disk.readSync(descriptor, buffer, length, buffer.length - length, length);
    length += count;
    if (count === 0 || length === size) return buffer.subarray(0, length);
    if (length > limit) throw tooLarge(limit);
    if (length === buffer.length) buffer = Buffer.concat([buffer], limit + 1);
  }
}

export function isSameNode(a: FileStats, b: FileStats): boolean {
  return a.dev === b.dev && a.ino === b.ino;
}

function isUnchanged(before: FileStats, after: FileStats): boolean {
  return isSameNode(before, after) && before.size === after.size && before.mtimeMs === after.mtimeMs;
}
