import { approvalProblem } from "@po-profiles/profile-config";
import { didYouMean, type Problem, type Selector } from "@po-profiles/profile-diagnostics";
import type { Candidate } from "./candidate.ts";
import type { Personas } from "./open-personas.ts";
import { pickCandidate } from "./pick-candidate.ts";
import type { ScopeIndex } from "./scope-index.ts";

export interface PersonaSelector extends Omit<Selector, "scope"> {
  /** The scope whose `defaultProfile` this is. */
  readonly index?: ScopeIndex;
}

/** The repository's default, then the personal one. */
export function defaultSelectors({ scopes }: Personas): PersonaSelector[] {
  return scopes.toReversed().map((scope) => {
    const { defaultProfile, scope: declaring } = scope.catalog;
    return {
      name: defaultProfile?.value,
      source: `the ${declaring.name} default`,
      place: defaultProfile?.place(),
      index: scope,
    };
  });
}

/** A repository must not start, unasked, a personal persona that can reach secrets. */
export function unapprovedDefault(
  personas: Personas,
  { index: scope, place }: PersonaSelector,
  winner: Candidate,
): Problem | null {
  const provider = winner.entry?.integration?.provider;
  if (
    scope?.catalog.scope.name !== "repository" ||
    winner.source.scope !== "personal" ||
    provider === undefined
  )
    return null;
  if (
    personas.stage.isApproved({ kind: "default", file: scope.catalog.file, profile: winner.name, provider })
  )
    return null;
  return approvalProblem("the repository's default is a personal persona with an integration", place ?? {});
}

/** With a catalog or a folder unread, a name that is not found may exist all the same, so none is reported then. */
export function unknownDefaults(personas: Personas): Problem[] {
  const { scopes, stage } = personas;
  if (scopes.length < stage.workspace.scopes.length || scopes.some(({ pending }) => pending.length > 0))
    return [];
  return defaultSelectors(personas).flatMap((selector) => {
    const { name } = selector;
    const isKnown =
      typeof name !== "string" ||
      scopes.some(({ entries }) => entries.has(name)) ||
      pickCandidate(scopes, name).winner;
    return isKnown ? [] : unknownName(personas, name, selector);
  });
}

export function unknownName(personas: Personas, name: string, { source, place }: Selector): Problem {
  const isConfigured = personas.scopes.some(
    ({ catalog }) => catalog.roots.length + catalog.entries.length > 0,
  );
  const remedy = isConfigured
    ? '"po-profiles list" shows the personas'
    : 'no profiles.yaml declares any; "po-profiles init" makes one';
  return {
    ...place,
    message: place
      ? "defaultProfile names a persona that does not exist"
      : `${source} names "${name}", and no persona has that name`,
    hint: didYouMean(name, personas.names()) ?? remedy,
  };
}
