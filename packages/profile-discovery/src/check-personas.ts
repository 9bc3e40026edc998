import { type Catalog, readCatalog, readScopeVoice, type ScopeName } from "@po-profiles/profile-config";
import { error, type Selector, warning } from "@po-profiles/profile-diagnostics";
import { loadIcon, PersonaFault } from "@po-profiles/persona-identity";
import { unapprovedEntry } from "./build-persona.ts";
import type { Candidate } from "./candidate.ts";
import { inherited } from "./compose-lineage.ts";
import { defaultSelectors, unapprovedDefault, unknownDefaults } from "./default-profile.ts";
import { brokenPersona, indexPersonas, type Personas } from "./open-personas.ts";
import { reportPassedOver } from "./passed-over.ts";
import type { PersonaStage } from "./persona-stage.ts";
import { ignoredPersona, pickCandidate, reportPick } from "./pick-candidate.ts";

/** What a persona asks of the later stages, for them to check. */
export interface PersonaReferences {
  readonly scope: ScopeName;
  readonly modelProfile: Selector;
  readonly prefill: Selector;
}

/** Reports everything that is wrong in any scope, shadowed personas included. */
export async function checkPersonas(stage: PersonaStage): Promise<PersonaReferences[]> {
  const { workspace } = stage;
  const { report, pacer } = workspace;
  const personas = await indexTolerantly(stage);
  for (const scope of stage.voice === undefined ? workspace.scopes : []) {
    await report.tolerate(() => readScopeVoice(workspace, scope));
  }

  const references: PersonaReferences[] = [];
  await pacer.each(personas.names(), (name) => {
    for (const scope of personas.scopes) {
      // Without its entry, a scope's pick shows what the entry hides.
      const pick = pickCandidate([{ ...scope, entries: new Map() }], name);
      reportPick(pick, report);
      for (const candidate of [scope.entries.get(name), pick.winner, ...pick.lower]) {
        if (candidate?.content) references.push(...checkCandidate(personas, candidate));
        candidate?.release();
      }
    }
  });
  await reportPassedOver(personas);
  checkGrantsAndDefaults(personas);
  return references;
}

/** Puts each grant of the repository's catalog to `isApproved`, whether or not its persona can be loaded. */
export async function askForPersonaGrants(stage: PersonaStage): Promise<void> {
  const catalogs = stage.workspace.scopes.map((scope) => readCatalog(stage.workspace, scope));
  checkGrantsAndDefaults((await indexPersonas(stage, catalogs)).personas);
}

async function indexTolerantly(stage: PersonaStage): Promise<Personas> {
  const { workspace } = stage;
  const catalogs: Catalog[] = [];
  for (const scope of workspace.scopes) {
    const catalog = await workspace.report.tolerate(() => readCatalog(workspace, scope));
    if (catalog) catalogs.push(catalog);
  }
  const { personas, errors } = await indexPersonas(stage, catalogs);
  workspace.report.add(errors);
  return personas;
}

function checkCandidate(personas: Personas, candidate: Candidate): PersonaReferences[] {
  const { report } = personas.stage.workspace;
  const { content, source } = candidate;
  if (content && !(content instanceof PersonaFault)) {
    report.add(content.warnings);
    loadIcon(content, report);
  }
  const lineage = personas.lineageOf(candidate);
  if (!(lineage instanceof PersonaFault)) {
    return [
      {
        scope: source.scope,
        modelProfile: inherited(lineage, "modelProfile"),
        prefill: inherited(lineage, "prefill"),
      },
    ];
  }
  const isIgnored = lineage.kind === "unreadable" && !candidate.entry;
  report.add([isIgnored ? ignoredPersona(candidate, lineage) : brokenPersona(candidate, lineage)]);
  return [];
}

function checkGrantsAndDefaults(personas: Personas): void {
  const { report } = personas.stage.workspace;
  const pendingFolders = personas.scopes.flatMap((scope) => scope.pending);
  const pendingEntries = personas.scopes.flatMap(({ catalog }) =>
    catalog.entries.flatMap((entry) => unapprovedEntry(personas.stage, catalog, entry) ?? []),
  );
  report.add([...pendingFolders, ...pendingEntries].map((problem) => warning("approval-required", problem)));

  for (const selector of defaultSelectors(personas)) {
    const { name } = selector;
    if (typeof name !== "string") continue;
    const { winner } = pickCandidate(personas.scopes, name);
    const unapproved = winner && unapprovedDefault(personas, selector, winner);
    if (unapproved) report.add([warning("approval-required", unapproved)]);
  }
  report.add(unknownDefaults(personas).map((problem) => error("profile-not-found", problem)));
}
