import { basename } from "node:path";
import { byName, childPath, type Folder } from "@po-profiles/profile-confinement";
import { access, ExampleFault, orFault } from "./fault.ts";
import type { Library } from "./library.ts";
import { idFault } from "./manifest.ts";
import { CONFIG_FILE } from "./read-config.ts";

export const MAX_CANDIDATES = 100;

export interface Candidate {
  readonly name: string;
  readonly path: string;
  /** Its place in name order, from 1. */
  readonly ordinal: number;
  /** Its folder, once it has passed the checks that need none of its files. Throws `ExampleFault`. */
  readonly open: () => Folder;
}

/** Lists the library and resolves its links, but opens no file. Throws `ExampleFault` where the whole catalog is unusable. */
export function scanCandidates({ path, folder: root }: Library): Candidate[] {
  if (!root) return [];
  const entries = access(path, () => root.list()).filter(
    (entry) => !entry.isFile() && !(entry.isSymbolicLink() && entry.name === CONFIG_FILE),
  );
  if (entries.length > MAX_CANDIDATES)
    throw new ExampleFault("catalog", "candidate-limit-exceeded", { file: path });

  const sharers = new Map<string, number>();
  return entries.toSorted(byName).map((entry, index) => {
    const { name } = entry;
    const file = childPath(path, name);
    const folder = orFault(() => access(file, () => root.enter(entry)));
    if (!(folder instanceof ExampleFault))
      sharers.set(folder.realPath, (sharers.get(folder.realPath) ?? 0) + 1);

    const open = (): Folder => {
      if (folder instanceof ExampleFault) throw folder;
      if (sharers.get(folder.realPath) !== 1)
        throw new ExampleFault("identity", "shared-canonical-directory", { file });
      const badName = idFault(name, file);
      if (badName) throw badName;
      if (basename(folder.realPath) !== name)
        throw new ExampleFault("identity", "canonical-name-mismatch", { file });
      return folder;
    };
    return { name, path: file, ordinal: index + 1, open };
  });
}
