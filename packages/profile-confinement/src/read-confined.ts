import { join, resolve } from "node:path";
import { concerning, failAs } from "@po-profiles/profile-diagnostics";
import { asDisk, type FileSystem } from "./file-system.ts";
import { Folder } from "./folder.ts";

export interface ConfinedRead {
  /** The folder that the read must stay inside. */
  readonly root: string;
  /** The file, from `root`. */
  readonly path: string;
  /** The most bytes that it may hold. Default: 1 MiB. */
  readonly limit?: number;
  readonly fs?: FileSystem;
}

/** The bytes of a regular file inside a folder, which no link or `..` leads out of. Throws `read-failed`. */
export function readConfined({ root, path, limit = 1024 * 1024, fs }: ConfinedRead): Uint8Array {
  return failAs("read-failed", () =>
    concerning("the file", { file: join(root, path) }, () =>
      Folder.open(asDisk(fs), resolve(root)).confined().read(path, { limit }),
    ),
  );
}
