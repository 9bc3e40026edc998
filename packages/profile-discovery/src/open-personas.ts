import {
  type Catalog,
  readCatalog,
  readVoiceSettings,
  type VoiceSettings,
} from "@po-profiles/profile-config";
import { type Diagnostic, error, throwIfAny } from "@po-profiles/profile-diagnostics";
import { PersonaFault } from "@po-profiles/persona-identity";
import type { Candidate } from "./candidate.ts";
import { composeLineage, type Lineage } from "./compose-lineage.ts";
import type { PersonaStage } from "./persona-stage.ts";
import { indexScope, type ScopeIndex } from "./scope-index.ts";

/** The personas of every scope, indexed, with each explicit entry validated. */
export class Personas {
  readonly stage: PersonaStage;
  /** Lowest precedence first. */
  readonly scopes: readonly ScopeIndex[];
  #voice: VoiceSettings | null | undefined;

  constructor(stage: PersonaStage, scopes: readonly ScopeIndex[]) {
    this.stage = stage;
    this.scopes = scopes;
    this.#voice = stage.voice;
  }

  get voice(): VoiceSettings | null {
    if (this.#voice === undefined) this.#voice = readVoiceSettings(this.stage.workspace);
    return this.#voice;
  }

  /** Sorted by UTF-16 code unit. Some may turn out to be plain folders. */
  names(): string[] {
    return [...new Set(this.scopes.flatMap((scope) => scope.names()))].toSorted();
  }

  scopeOf({ source }: Candidate): ScopeIndex {
    return this.scopes.find(({ catalog }) => catalog.scope.name === source.scope) as ScopeIndex;
  }

  lineageOf(candidate: Candidate): Lineage | PersonaFault {
    return composeLineage(candidate, this.scopeOf(candidate));
  }
}

/** Throws every invalid root and entry as one error, whichever name is wanted. */
export async function openPersonas(stage: PersonaStage, wanted: "one" | "all"): Promise<Personas> {
  const catalogs = stage.workspace.scopes.map((scope) => readCatalog(stage.workspace, scope));
  const { personas, errors } = await indexPersonas(stage, catalogs, wanted);
  throwIfAny(errors);
  return personas;
}

export async function indexPersonas(
  stage: PersonaStage,
  catalogs: readonly Catalog[],
  wanted: "one" | "all" = "one",
): Promise<{ personas: Personas; errors: Diagnostic[] }> {
  const scopes: ScopeIndex[] = [];
  for (const catalog of catalogs) scopes.push(await indexScope(stage, catalog));
  const errors = scopes.flatMap((scope) => scope.errors);
  for (const scope of scopes) {
    await stage.workspace.pacer.each(scope.entries.values(), (candidate) => {
      if (!candidate) return;
      // A parent may be in a folder that awaits approval, so until then only an entry's own files are judged.
      const result = (scope.pending.length > 0 && candidate.content) || composeLineage(candidate, scope);
      if (result instanceof PersonaFault) errors.push(brokenPersona(candidate, result));
      if (wanted === "one") candidate.release();
    });
  }
  return { personas: new Personas(stage, scopes), errors };
}

export function brokenPersona({ name }: Candidate, { problem }: PersonaFault): Diagnostic {
  return error("invalid-persona", {
    ...problem,
    message: `persona "${name}" cannot be used: ${problem.message}`,
  });
}
