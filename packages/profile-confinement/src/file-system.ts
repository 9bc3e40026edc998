import nodeFs from "node:fs";

export interface FileStats {
  readonly dev: number;
  readonly ino: number;
  readonly mode: number;
  readonly nlink: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  readonly mtimeMs: number;
  readonly birthtimeMs: number;
  isFile(): boolean;
  isDirectory(): boolean;
  isSymbolicLink(): boolean;
}

export interface DirectoryEntry extends Pick<FileStats, "isFile" | "isDirectory" | "isSymbolicLink"> {
  readonly name: string;
}

/** The calls that we make, as `node:fs` defines them. They are synchronous: small files read many times faster so. */
export interface Disk {
  closeSync(descriptor: number): void;
  fchmodSync(descriptor: number, mode: number): void;
  fchownSync?(descriptor: number, uid: number, gid: number): void;
  fstatSync(descriptor: number): FileStats;
  fsyncSync(descriptor: number): void;
  lstatSync(path: string): FileStats;
  lstatSync(path: string, options: { throwIfNoEntry: false }): FileStats | undefined;
  mkdirSync(path: string, options?: { recursive?: boolean; mode?: number }): unknown;
  openSync(path: string, flags: number | string, mode?: number): number;
  readSync(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number): number;
  readdirSync(path: string, options: { withFileTypes: true }): DirectoryEntry[];
  readlinkSync(path: string): string;
  readonly realpathSync: ((path: string) => string) & { readonly native?: (path: string) => string };
  renameSync(from: string, to: string): void;
  rmSync(path: string, options?: { recursive?: boolean; force?: boolean }): void;
  statSync(path: string): FileStats;
  writeFileSync(descriptor: number, data: string | Uint8Array): void;
}

/** `node:fs`, a memfs file system, or anything that behaves like them. Their typings differ, so it is loose. */
export type FileSystem = { readonly [Call in keyof Disk]: (...parameters: never[]) => unknown };

export const realDisk: Disk = nodeFs;

export function asDisk(fs: FileSystem | undefined): Disk {
  return (fs as Disk | undefined) ?? realDisk;
}
