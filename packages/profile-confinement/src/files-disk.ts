import nodePath from "node:path";
import { fileFault } from "@po-profiles/profile-diagnostics";
import type { DirectoryEntry, Disk, FileStats } from "./file-system.ts";
import { Folder } from "./folder.ts";

/** Contents by path, as a bundler embeds them. */
export type EmbeddedFiles = Readonly<Record<string, string | Uint8Array>>;

/** A file or folder of the map. It is its own listing entry and its own stats. */
class Embedded implements DirectoryEntry, FileStats {
  readonly name: string;
  readonly ino: number;
  readonly children: Embedded[] = [];
  readonly dev = 0;
  readonly mode = 0o444;
  readonly nlink = 1;
  readonly uid = 0;
  readonly gid = 0;
  readonly mtimeMs = 0;
  readonly birthtimeMs = 0;
  #content: string | Uint8Array | null;

  constructor(name: string, ino: number, content: string | Uint8Array | null) {
    this.name = name;
    this.ino = ino;
    this.#content = content;
  }

  get bytes(): Uint8Array {
    if (typeof this.#content === "string") this.#content = Buffer.from(this.#content);
    return this.#content ?? new Uint8Array();
  }

  get size(): number {
    return this.bytes.length;
  }

  isFile(): boolean {
    return this.#content !== null;
  }

  isDirectory(): boolean {
    return this.#content === null;
  }

  isSymbolicLink(): boolean {
    return false;
  }
}

const disks = new WeakMap<EmbeddedFiles, Disk>();

/**
 * Embedded files as a folder, so that they are read by the same code, and to the same limits, as files on a
 * disk. The map is indexed at its first use. Throws `Fault` where nothing is below `root`.
 */
export function openEmbedded(files: EmbeddedFiles, root = "."): Folder {
  const disk = disks.get(files) ?? diskOf(files);
  disks.set(files, disk);
  return Folder.open(disk, absolute(root)).confined();
}

function absolute(path: string): string {
  return nodePath.resolve(nodePath.sep, nodePath.posix.resolve("/", path.replaceAll("\\", "/")).slice(1));
}

function diskOf(files: EmbeddedFiles): Disk {
  const byPath = new Map<string, Embedded>();
  const byDescriptor: Embedded[] = [];
  const add = (path: string, content: string | Uint8Array | null): Embedded => {
    const known = byPath.get(path);
    if (known) return known;
    const parent = nodePath.dirname(path) === path ? null : add(nodePath.dirname(path), null);
    const node = new Embedded(nodePath.basename(path), byDescriptor.length, content);
    parent?.children.push(node);
    byPath.set(path, node);
    byDescriptor.push(node);
    return node;
  };
  add(absolute("."), null);
  for (const [path, content] of Object.entries(files)) add(absolute(path), content);

  const missing = (): never => {
    throw fileFault("missing");
  };
  const at = (path: string): Embedded => byPath.get(path) ?? missing();
  const reading = {
    lstatSync: (path: string, lenient?: object) => (lenient ? byPath.get(path) : at(path)),
    statSync: at,
    realpathSync: (path: string) => (byPath.has(path) ? path : missing()),
    readlinkSync: missing,
    readdirSync: (path: string) => [...at(path).children],
    openSync: (path: string) => at(path).ino,
    fstatSync: (descriptor: number) => byDescriptor[descriptor],
    readSync(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number) {
      const part = (byDescriptor[descriptor] ?? missing()).bytes.subarray(position, position + length);
      buffer.set(part, offset);
      return part.length;
    },
    closeSync: () => undefined,
  };
  // A `Folder` only reads, so the calls that write are never made.
  return reading as unknown as Disk;
}
