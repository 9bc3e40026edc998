import { join, resolve } from "node:path";
import { type Catalog, type CatalogEntry, type Workspace } from "@po-profiles/profile-config";
import { ancestors } from "@po-profiles/profile-confinement";
import { attempt, type Diagnostic, error, Fault } from "@po-profiles/profile-diagnostics";
import { Candidate, type Contents } from "./candidate.ts";
import type { RootFolder } from "./expand-roots.ts";
import type { FolderGate } from "./folder-gate.ts";
import { siblingOpener } from "./sibling-opener.ts";

export const AGENTS_FOLDER = "agents";

/**
 * Gives the function that holds an entry's path to the folders its file allows, both as written and as it
 * really is. Its result is a candidate, an error, or null while the folder awaits approval.
 */
export function entryConfiner(
  { disk }: Workspace,
  { scope }: Catalog,
  gate: FolderGate,
  roots: readonly RootFolder[],
  contents: Contents,
): (entry: CatalogEntry) => Candidate | Diagnostic | null {
  const agents = join(scope.base, AGENTS_FOLDER);
  const written = new Map(roots.map(({ path, folder }) => [path, folder]));
  const real = new Set(roots.flatMap(({ folder }) => folder?.realPath ?? []));

  const openFolder = siblingOpener(disk);

  // `agents/` is opened only for an entry that goes through it, so an unused one asks for no approval.
  const openAgents = (entry: CatalogEntry): void => {
    const folder = attempt(() => gate.open(agents, entry.persona.place));
    if (folder instanceof Fault) return;
    written.set(agents, folder);
    if (folder) real.add(folder.realPath);
  };

  return (entry) => {
    const { place, value } = entry.persona;
    const subject = `the persona folder of "${entry.name}"`;
    const refuse = (message: string, hint: string | undefined): Diagnostic =>
      error("invalid-config", {
        ...place(),
        message,
        hint: value.includes("\\") ? "separate folders with /" : hint,
      });

    const path = resolve(scope.base, value);
    const allowed = [...ancestors(path)].filter((folder) => folder === agents || written.has(folder));
    if (allowed.length === 0) {
      return refuse(
        `${subject} is outside agents/ and this file's roots`,
        "move it into agents/, or add a root that holds it",
      );
    }
    if (allowed.includes(agents) && !written.has(agents)) openAgents(entry);
    if (allowed.some((folder) => written.get(folder) === null)) return null;

    const folder = attempt(() => openFolder(path));
    if (folder instanceof Fault) return refuse(folder.about(subject, {}).message, folder.hint);
    const realAncestors = [...ancestors(folder.realPath)];
    const isAllowed = (): boolean => realAncestors.some((ancestor) => real.has(ancestor));
    if (!isAllowed() && !written.has(agents)) openAgents(entry);
    if (isAllowed())
      return new Candidate(
        entry.name,
        { scope: scope.name, kind: "explicit", path },
        entry,
        () => folder,
        contents,
      );
    if (realAncestors.some((ancestor) => gate.pending.has(ancestor))) return null;
    return refuse(
      `${subject} leads outside agents/ and this file's roots`,
      "declare the target's folder as a root",
    );
  };
}
