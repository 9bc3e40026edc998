import { execFileSync } from "node:child_process";
import nodeFs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { memfs } from "memfs";
import { onTestFinished, TestRunner, vi } from "vitest";

export const FOLDER = Symbol("folder");
export const FIFO = Symbol("fifo");

interface Link {
  readonly target: string;
}

/** A symbolic link. A target that starts with "/" is taken from the top of the tree. */
export function link(target: string): Link {
  return { target };
}

export type TreeSpec = Readonly<Record<string, string | Uint8Array | Link | typeof FOLDER | typeof FIFO>>;

export interface Tree {
  readonly fs: typeof nodeFs;
  readonly root: string;
  readonly path: (relative: string) => string;
  /** Adds to the tree, replacing what is in the way. */
  readonly write: (spec: TreeSpec) => void;
  readonly read: (relative: string) => string;
}

/** A tree in a temporary folder that is removed when the test ends. */
export function realTree(spec: TreeSpec = {}): Tree {
  const root = nodeFs.realpathSync.native(nodeFs.mkdtempSync(join(tmpdir(), "po-test-")));
  // A process that is being ended may still write there, as a shell does its history.
  onTestFinished(() => vi.waitFor(() => nodeFs.rmSync(root, { recursive: true, force: true }), 10_000));
  return plant(nodeFs, root, spec);
}

export function memoryTree(spec: TreeSpec = {}): Tree {
  return plant(memfs({ "/tree": null }).fs as unknown as typeof nodeFs, resolve("/tree"), spec);
}

/** For `describe.each`, to run one table of cases on both kinds of disk. */
export const DISKS = [
  { disk: "real folders", treeOf: realTree },
  { disk: "memfs", treeOf: memoryTree },
] as const;

function plant(fs: typeof nodeFs, root: string, spec: TreeSpec): Tree {
  const path = (relative: string): string => join(root, relative);
  const write = (more: TreeSpec): void => {
    for (const [relative, node] of Object.entries(more)) {
      const target = path(relative);
      fs.mkdirSync(dirname(target), { recursive: true });
      if (node !== FOLDER && fs.lstatSync(target, { throwIfNoEntry: false })) {
        if (!fs.readdirSync(dirname(target)).includes(basename(target)))
          skip("this disk ignores letter case");
        fs.rmSync(target, { recursive: true });
      }
      if (node === FOLDER) fs.mkdirSync(target, { recursive: true });
      else if (node === FIFO) makeFifo(target);
      else if (typeof node === "string" || node instanceof Uint8Array) fs.writeFileSync(target, node);
      else makeLink(node.target.startsWith("/") ? path(node.target) : node.target, target, fs);
      // An empty file that is new would be waited for, as one that an editor is saving.
      if (node === "") fs.utimesSync(target, 1, 1);
    }
  };
  write(spec);
  return { fs, root, path, write, read: (relative) => fs.readFileSync(path(relative), "utf8") };
}

/** Makes a symbolic link, or skips the running test where there can be none, as on Windows without Developer Mode. */
export function makeLink(target: string, path: string, fs = nodeFs): void {
  try {
    fs.symlinkSync(target, path);
    // Wine reports success and makes nothing.
    fs.lstatSync(path);
  } catch (thrown) {
    if (fs === nodeFs) skipOnWindows("this system makes no symbolic links");
    throw thrown;
  }
}

function makeFifo(path: string): void {
  skipOnWindows("this system has no FIFOs");
  execFileSync("mkfifo", [path]);
}

/** Skips the running test on Windows alone, so that a broken set-up elsewhere fails instead of hiding tests. */
export function skipOnWindows(reason: string): void {
  if (process.platform === "win32") skip(reason);
}

function skip(reason: string): void {
  TestRunner.getCurrentTest()?.context.skip(reason);
}

/** A path with `/` between its parts, on any system. */
export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}
