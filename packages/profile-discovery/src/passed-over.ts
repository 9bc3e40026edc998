import { join, relative, sep } from "node:path";
import { byName } from "@po-profiles/profile-confinement";
import { attempt, Fault, type Problem, warning } from "@po-profiles/profile-diagnostics";
import { personaFilesIn } from "@po-profiles/persona-identity";
import type { Candidate } from "./candidate.ts";
import { type Discovery, holdsPersonaFiles } from "./discover-root.ts";
import type { Personas } from "./open-personas.ts";
import type { ScopeIndex } from "./scope-index.ts";

// What an editor on Windows makes of a persona file's name.
const MISNAMED = /^(?:profile|soul|agents)(?:\.md)?\.(?:txt|markdown|md)$/i;

/** Warns of personas that the discovery rules leave out though their owner surely meant them. Reads no file. */
export async function reportPassedOver({ stage, scopes }: Personas): Promise<void> {
  const { pacer, report } = stage.workspace;
  const warn = (problem: Problem | undefined): void => {
    if (problem) report.add([warning("persona-passed-over", problem)]);
  };
  for (const scope of scopes) {
    const reached = reachedPaths(scope);
    for (const discovery of scope.discoveries) {
      const hidden: Candidate[] = [];
      await pacer.each(discovery.children, (child) => {
        if (child.name.startsWith(".")) return;
        const candidate = discovery.candidateFor(child);
        const isOdd = discovery.self ? holdsPersonaFiles(candidate) : candidate.listing === null;
        if (!isOdd || reached.has(candidate.source.path)) return;
        if (discovery.self) hidden.push(candidate);
        else warn(plainFolderProblem(scope, discovery, candidate, reached));
      });
      warn(ownFileProblem(scope, discovery, hidden));
    }
  }
}

function reachedPaths({ discoveries, entries }: ScopeIndex): Set<string> {
  return new Set([
    ...discoveries.map(({ path }) => path),
    ...[...entries.values()].flatMap((entry) => entry?.source.path ?? []),
  ]);
}

function starRoot({ catalog }: ScopeIndex, { path }: Discovery): string {
  return join(relative(catalog.scope.base, path), "*").replaceAll(sep, "/");
}

function ownFileProblem(
  scope: ScopeIndex,
  discovery: Discovery,
  hidden: readonly Candidate[],
): Problem | undefined {
  const [own] = discovery.ownFiles;
  if (!own) return undefined;
  const file = join(discovery.path, own.name);
  if (!discovery.self) {
    const message =
      "this file is not read: its name is not spelled exactly, and the root has persona folders";
    return { file, message, hint: "move it into a folder of its own to make it a persona" };
  }
  if (hidden.length === 0) return undefined;
  return {
    file,
    message: `this file makes the root one persona, so the folders beside it are passed over: ${nameSome(hidden)}`,
    hint: `declare the root "${starRoot(scope, discovery)}" to reach them`,
  };
}

function plainFolderProblem(
  scope: ScopeIndex,
  discovery: Discovery,
  candidate: Candidate,
  reached: Set<string>,
): Problem | undefined {
  const { path } = candidate.source;
  const folder = attempt(candidate.open);
  if (!folder || folder instanceof Fault) return undefined;
  const entries = attempt(() => folder.list());
  if (entries instanceof Fault) return undefined;

  const misnamed = entries.find(({ name }) => MISNAMED.test(name));
  if (misnamed) {
    return {
      file: join(path, misnamed.name),
      message: "this is not the name of a persona file",
      hint: "end its name in a single .md",
    };
  }
  const deeper = entries.filter((entry) => {
    if (!entry.isDirectory() || reached.has(join(path, entry.name))) return false;
    return attempt(() => personaFilesIn(folder.enter(entry).list()).length > 0) === true;
  });
  if (deeper.length === 0) return undefined;
  return {
    file: path,
    message: `discovery does not recurse, so the personas in this folder are passed over: ${nameSome(deeper)}`,
    hint: `add the root "${starRoot(scope, discovery)}" to reach them`,
  };
}

function nameSome(items: readonly { readonly name: string }[]): string {
  const names = items
    .toSorted(byName)
    .slice(0, 3)
    .map(({ name }) => name);
  return names.join(", ") + (items.length > names.length ? ` and ${items.length - names.length} more` : "");
}
