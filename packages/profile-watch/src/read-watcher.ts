import { basename, dirname, resolve } from "node:path";
import {
  ancestors,
  asDisk,
  canonicalPath,
  type Disk,
  type FileSystem,
  Pacer,
} from "@po-profiles/profile-confinement";
import { attempt, failure, Fault } from "@po-profiles/profile-diagnostics";

interface Handle {
  close(): void;
  on(event: "error", listener: () => void): unknown;
}

interface WatchingDisk extends Disk {
  watch(path: string, listener: (event: string, name: string | null) => void): Handle;
}

interface Interest {
  readonly handle: Handle | null;
  readonly names: Set<string>;
  isListed: boolean;
}

/** Throws `watch-failed`. */
export function assertWatchable(fs: FileSystem | undefined): void {
  if (typeof (asDisk(fs) as Partial<WatchingDisk>).watch === "function") return;
  throw failure("watch-failed", {
    message: "an fs that was given has no watch method",
    hint: "give it one like that of node:fs, or do without watching",
  });
}

/**
 * A file system that watches whatever is looked at through it. Each watch starts before the look, so no change
 * falls in between. It watches folders, not files, which is what sees a new file and a save by rename.
 */
export class ReadWatcher {
  readonly fs: FileSystem;
  readonly #disk: WatchingDisk;
  readonly #onChange: () => void;
  readonly #folders = new Map<string, Interest>();
  #isClosed = false;

  constructor(fs: FileSystem | undefined, onChange: () => void) {
    assertWatchable(fs);
    const disk = asDisk(fs) as WatchingDisk;
    this.#disk = disk;
    this.#onChange = onChange;
    const watching =
      <Rest extends unknown[], Result>(call: (path: string, ...rest: Rest) => Result, isListing = false) =>
      (path: string, ...rest: Rest): Result => {
        this.#watch(path, isListing);
        return call(path, ...rest);
      };
    const watched = {
      lstatSync: watching(disk.lstatSync.bind(disk)),
      openSync: watching(disk.openSync.bind(disk)),
      readdirSync: watching(disk.readdirSync.bind(disk), true),
      realpathSync: watching(disk.realpathSync.native ?? disk.realpathSync.bind(disk)),
    };
    this.fs = Object.setPrototypeOf(watched, disk) as Disk;
  }

  close(): void {
    this.#isClosed = true;
    // Closing thousands at once would hold the event loop. They report nothing meanwhile.
    void new Pacer().each([...this.#folders.values()], ({ handle }) => attempt(() => handle?.close()));
    this.#folders.clear();
  }

  #watch(path: string, isListing: boolean): void {
    if (this.#isClosed || path.startsWith("/proc/")) return;
    // From the top down, so that a folder that appears meanwhile is seen by its parent's watch.
    for (const step of [...ancestors(path)].toReversed().slice(1)) {
      const { names } = this.#interestIn(dirname(step));
      if (names.has(basename(step))) continue;
      names.add(basename(step));
      // Each link on the way can be pointed elsewhere, and a dangling one's target can appear.
      const target = attempt(
        () => this.#disk.lstatSync(step).isSymbolicLink() && this.#disk.readlinkSync(step),
      );
      if (typeof target === "string")
        this.#watch(resolve(canonicalPath(this.#disk, dirname(step)), target), false);
    }
    if (isListing) this.#interestIn(path).isListed = true;
  }

  #interestIn(folder: string): Interest {
    const known = this.#folders.get(folder);
    if (known) return known;
    const handle = attempt(() =>
      this.#disk.watch(folder, (_event, name) => {
        if (!this.#isClosed && (interest.isListed || !name || interest.names.has(name))) this.#onChange();
      }),
    );
    if (handle instanceof Fault && handle.reason === "io") {
      const hint = "raise the system's limit on watches, such as fs.inotify.max_user_watches";
      throw failure("watch-failed", { file: folder, message: `watching the folder ${handle.message}`, hint });
    }
    // A folder that is absent or closed to us has no watch of its own; its parent's sees that change.
    const interest: Interest = {
      handle: handle instanceof Fault ? null : handle,
      names: new Set(),
      isListed: false,
    };
    interest.handle?.on("error", this.#onChange);
    this.#folders.set(folder, interest);
    return interest;
  }
}
