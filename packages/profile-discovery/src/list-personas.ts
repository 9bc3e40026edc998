import { warning } from "@po-profiles/profile-diagnostics";
import { PersonaFault } from "@po-profiles/persona-identity";
import { buildPersona } from "./build-persona.ts";
import { defaultSelectors, unknownDefaults } from "./default-profile.ts";
import { brokenPersona, openPersonas } from "./open-personas.ts";
import { reportPassedOver } from "./passed-over.ts";
import type { Persona } from "./persona.ts";
import type { PersonaStage } from "./persona-stage.ts";
import { pickCandidate, reportPick } from "./pick-candidate.ts";

export interface PersonaList {
  /** Loaded in full, and sorted by UTF-16 code unit. */
  readonly personas: readonly Persona[];
  readonly defaultProfile: string | null;
}

export async function listPersonas(stage: PersonaStage): Promise<PersonaList> {
  const { report, pacer } = stage.workspace;
  const personas = await openPersonas(stage, "all");
  const pending = personas.scopes.flatMap((scope) => scope.pending);
  report.add(pending.map((problem) => warning("approval-required", problem)));

  const listed: Persona[] = [];
  // Listing a large root may have used up this slice, and sorting its names takes another.
  await pacer.pause();
  await pacer.each(personas.names(), (name) => {
    const pick = pickCandidate(personas.scopes, name);
    reportPick(pick, report);
    if (!pick.winner) return;
    const lineage = personas.lineageOf(pick.winner);
    if (lineage instanceof PersonaFault) {
      report.add([warning("invalid-persona", brokenPersona(pick.winner, lineage))]);
      return;
    }
    const { persona, withheld } = buildPersona(personas, pick.winner, lineage);
    if (withheld) report.add([warning("approval-required", withheld)]);
    listed.push(persona);
  });
  await reportPassedOver(personas);

  report.add(unknownDefaults(personas).map((problem) => warning("profile-not-found", problem)));
  const defaultProfile = defaultSelectors(personas).find(({ name }) => name !== undefined)?.name ?? null;
  return { personas: Object.freeze(listed), defaultProfile };
}
