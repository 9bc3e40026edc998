import { basename, dirname } from "node:path";
import { openInScope } from "@po-profiles/profile-config";
import { byName, childPath, type Folder } from "@po-profiles/profile-confinement";
import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { isExactSpelling, personaFilesIn } from "@po-profiles/persona-identity";
import { declaredPath, type Target } from "./target-scope.ts";

export interface FoundPersona {
  readonly path: string;
  /** The root that would reach it. */
  readonly root: string;
}

const MAX_DEPTH = 4;
const NOT_OURS = /^(?:\.|(?:node_modules|vendor|venv|dist|build|out|target|coverage|tmp)$)/;
// Many repositories keep an AGENTS.md of house rules beside their code, or a profile.md among their docs.
// Without a SOUL.md, a folder counts as a persona only below one of these.
const PERSONA_HOMES = /^(?:agents|personas|profiles)$/i;

/** The persona folders that are in a scope already, whether or not its catalog reaches them. */
export function findPersonas(target: Target): FoundPersona[] {
  const { workspace, scope } = target;
  const top = attempt(() => openInScope(workspace.disk, scope, scope.base));
  if (top instanceof Fault) return [];

  // Folders that have persona files and are no personas. No root may reach them.
  const houseRules = new Set<string>();
  const visit = (folder: Folder, path: string, depth: number, isInHome: boolean): FoundPersona[] => {
    const entries = attempt(() => folder.list());
    if (entries instanceof Fault) return [];
    // A folder with a `.po` of its own is another scope, whose personas must not spread to this one.
    if (depth > 0 && entries.some(({ name }) => name === basename(scope.configFolder))) return [];
    const files = depth === 0 ? [] : personaFilesIn(entries);
    const has = (name: string): boolean => files.some((file) => file.name.toLowerCase() === name);
    const self = [{ path, root: rootFor(target, path, depth, isInHome) }];
    if (has("soul.md") || (isInHome && has("profile.md"))) return self;

    const isHome = isInHome || (depth > 0 && PERSONA_HOMES.test(basename(path)));
    // Only a link at the top is followed, such as `~/.po/agents` into dotfiles: discovery ignores one that leaves its root.
    const children = entries.filter(
      (entry) =>
        depth < MAX_DEPTH &&
        !(isHome ? entry.name.startsWith(".") : NOT_OURS.test(entry.name)) &&
        (entry.isDirectory() || (depth === 0 && entry.isSymbolicLink())),
    );
    const found = children.toSorted(byName).flatMap((entry) => {
      const child = attempt(() => folder.enter(entry));
      return child instanceof Fault ? [] : visit(child, childPath(path, entry.name), depth + 1, isHome);
    });
    if (found.length === 0 && isInHome && files.length > 0) return self;
    if (files.length > 0) houseRules.add(path);

    const isMixed = entries.some(({ name }) => houseRules.has(childPath(path, name)));
    if (!isMixed && !files.some(isExactSpelling)) return found;
    // As a root, this folder would be one persona or take in house rules, so its personas are made roots.
    return found.map((persona) => {
      if (dirname(persona.path) !== path) return persona;
      return {
        ...persona,
        root: isMixed || !isHome ? declaredPath(target, persona.path) : `${declaredPath(target, path)}/*`,
      };
    });
  };
  return visit(top, scope.base, 0, false);
}

/** The parent, or with a `*` for the category folder that the parent is. */
function rootFor(target: Target, path: string, depth: number, isInHome: boolean): string {
  if (depth === 1) return declaredPath(target, path);
  const parent = dirname(path);
  const isCategory = isInHome && !PERSONA_HOMES.test(basename(parent));
  return isCategory ? `${declaredPath(target, dirname(parent))}/*` : declaredPath(target, parent);
}
