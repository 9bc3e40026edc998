import { basename } from "node:path";
import type { ScopeName, Workspace } from "@po-profiles/profile-config";
import { childPath, type DirectoryEntry, type Folder } from "@po-profiles/profile-confinement";
import { isExactSpelling, PersonaFault, personaFilesIn } from "@po-profiles/persona-identity";
import { Candidate, type Contents } from "./candidate.ts";
import { listRoot, type RootFolder } from "./expand-roots.ts";

/** One root, listed. Its children become candidates only as they are asked for. */
export interface Discovery {
  readonly root: RootFolder;
  readonly path: string;
  /** Persona files directly in the root. */
  readonly ownFiles: readonly DirectoryEntry[];
  /** The root as one persona, in which case its children are not candidates. */
  readonly self: Candidate | null;
  readonly children: readonly DirectoryEntry[];
  readonly candidateFor: (child: DirectoryEntry) => Candidate;
}

export async function discoverRoot(
  { pacer }: Workspace,
  scope: ScopeName,
  root: RootFolder,
  folder: Folder,
  contents: Contents,
): Promise<Discovery> {
  const { path } = root;
  const entries = listRoot(root);
  const inside = folder.confined();
  const candidates = new Map<DirectoryEntry, Candidate>();
  const candidateFor = (child: DirectoryEntry): Candidate => {
    let candidate = candidates.get(child);
    if (!candidate) {
      const source = { scope, kind: "discovered", path: childPath(path, child.name) } as const;
      const open = (): Folder | null => (inside.linksToFile(child) ? null : inside.enter(child));
      candidates.set(child, (candidate = new Candidate(child.name, source, null, open, contents)));
    }
    return candidate;
  };
  const children = entries.filter((entry) => entry.isDirectory() || entry.isSymbolicLink());
  const ownFiles = personaFilesIn(entries);

  let isOnePersona = ownFiles.length > 0;
  if (isOnePersona && !ownFiles.some(isExactSpelling)) {
    // The contract knows only the exact spellings, so another one must not hide what it would find.
    await pacer.each(children, (child) => {
      isOnePersona &&= !holdsPersonaFiles(candidateFor(child));
    });
  }
  const self = isOnePersona
    ? new Candidate(basename(path), { scope, kind: "discovered", path }, null, () => inside, contents)
    : null;
  return { root, path, ownFiles, self, children, candidateFor };
}

export function holdsPersonaFiles({ listing }: Candidate): boolean {
  return listing !== null && !(listing instanceof PersonaFault);
}
