import { type Catalog, readCatalog, type Scope } from "@po-profiles/profile-config";
import { holdsPersonaFiles } from "./discover-root.ts";
import type { PersonaStage } from "./persona-stage.ts";
import { indexScope } from "./scope-index.ts";

/** What a scope's catalog reaches, from folder listings alone. */
export interface ScopeSurvey {
  readonly catalog: Catalog;
  /** The roots whose children are scanned, and which are not the match of a `*`. */
  readonly containers: readonly string[];
  /** The folders that hold each name, broken or shadowed ones included. */
  readonly folders: ReadonlyMap<string, readonly string[]>;
}

/** An invalid root or entry is passed over: this is for completion and authoring, which must work beside one. */
export async function surveyScope(stage: PersonaStage, scope: Scope): Promise<ScopeSurvey> {
  const catalog = readCatalog(stage.workspace, scope);
  const index = await indexScope(stage, catalog);
  const folders = new Map<string, string[]>();
  await stage.workspace.pacer.each(index.names(), (name) => {
    const entry = index.entries.get(name);
    const paths = [...(entry ? [entry] : []), ...index.discovered(name).filter(holdsPersonaFiles)].map(
      ({ source }) => source.path,
    );
    if (entry === null || paths.length > 0) folders.set(name, paths);
  });
  const containers = index.discoveries.filter(
    ({ self, root }) => !self && !root.declared.value.includes("*"),
  );
  return { catalog, containers: containers.map(({ path }) => path), folders };
}

export async function listPersonaNames(stage: PersonaStage): Promise<string[]> {
  const names = new Set<string>();
  for (const scope of stage.workspace.scopes) {
    for (const name of (await surveyScope(stage, scope)).folders.keys()) names.add(name);
  }
  return [...names].toSorted();
}
