import { isUsersOwn, parseSelector, type Selector } from "@po-profiles/profile-config";
import {
  asProfileError,
  deepFreeze,
  Fault,
  type Problem,
  throwIfAny,
  warning,
} from "@po-profiles/profile-diagnostics";
import { buildPersona, lineageWarnings, summarise } from "./build-persona.ts";
import { brokenPersona, composeLineage, type Lineage } from "./compose-lineage.ts";
import { namesIn, type Personas, type PersonaStage, soundPersonas, voiceOf } from "./open-personas.ts";
import type { Persona, PersonaSummary } from "./persona.ts";
import { pickOffer, pickWarnings, within } from "./pick-offer.ts";
import { entryGrant, extendGrant, hidingOf } from "./protections.ts";
import { selectorOf, unapproved, unknownName } from "./select-persona.ts";
import { type Indexed, indexItem, searchOver } from "./searcher.ts";
import type { Labels, Reading, Source } from "./source.ts";

export interface PersonaList<Listed = Persona> {
  readonly personas: readonly Listed[];
  /** What a call starts on when neither the request nor the environment names a persona. */
  readonly defaultProfile: string | null;
}

/** Every persona, loaded in full and sorted by UTF-16 code unit. A broken one is left out, with a warning. */
export async function listPersonas(stage: PersonaStage): Promise<PersonaList> {
  const personas = await soundPersonas(stage, "use");
  const voice = voiceOf(personas);
  return listWinners(stage, personas, "use", (lineage, selector, withEntry) =>
    buildPersona(lineage, selector, voice, withEntry),
  );
}

// A snapshot's sources never change, so they are indexed once.
const searches = new WeakMap<Personas, (words: string) => string[]>();

/** Summaries, the best match for the words first. Of the other personas it reads only what it searches. */
export async function findPersonas(stage: PersonaStage, words = ""): Promise<PersonaList<PersonaSummary>> {
  const personas = await soundPersonas(stage, "skim");
  const build = (lineage: Lineage, selector: string): PersonaSummary =>
    deepFreeze(summarise(lineage, selector));
  if (words === "") return listWinners(stage, personas, "skim", build);
  const search = searches.get(personas) ?? searchOver(await labelAll(stage, personas));
  searches.set(personas, search);
  return listWinners(stage, personas, "skim", build, search(words));
}

async function labelAll({ workspace }: PersonaStage, { sources }: Personas): Promise<Indexed<string>[]> {
  const labelled: Indexed<string>[] = [];
  const labelsIn = async (source: Source, name: string): Promise<Labels | null> => {
    if (source.labelsOf) return source.labelsOf(name);
    const [offer] = await source.find(name, "skim");
    return offer ? (offer.content instanceof Fault ? {} : offer.content.header) : null;
  };
  await workspace.pacer.eachAsync(await namesIn(sources), async (name) => {
    for (const source of sources) {
      // What cannot be read is found by its name, and listing it then says why.
      const labels: Labels | null = await labelsIn(source, name).catch(
        (thrown: unknown) => (asProfileError(thrown), {}),
      );
      if (labels) return labelled.push(indexItem(name, [name, labels.name, labels.description]));
    }
    return 0;
  });
  return labelled;
}

/** Names from listings alone, for completion. A broken persona is among them, and an invalid root is passed over. */
export async function listPersonaNames(stage: PersonaStage): Promise<readonly string[]> {
  const { sources, diagnostics } = await stage.personas("unread");
  if (sources.length === 0) throwIfAny(diagnostics.filter(({ severity }) => severity === "error"));
  const names = new Set<string>();
  for (const source of sources) {
    await stage.workspace.pacer.each(await source.names(), (name) => {
      if (source.locate?.(name).length !== 0) names.add(name);
    });
  }
  return Object.freeze([...names].toSorted());
}

async function listWinners<Listed>(
  stage: PersonaStage,
  personas: Personas,
  reading: Reading,
  build: (lineage: Lineage, selector: string, withEntry: boolean) => Listed,
  names?: readonly string[],
): Promise<PersonaList<Listed>> {
  const { report, pacer } = stage.workspace;
  const { sources } = personas;
  const warn = (problem: Problem | null): void =>
    report.add(problem ? [warning("approval-required", problem)] : []);
  for (const { blocked = [] } of sources) for (const { problem } of blocked) warn(problem());
  const mayHide = sources.some(({ scope }) => isUsersOwn(scope));

  const listed: Listed[] = [];
  const add = async (name: string): Promise<void> => {
    const picked = await pickOffer(sources, name, reading);
    const { winner } = picked;
    report.add(pickWarnings(picked));
    if (!winner) return;
    const lineage = await composeLineage(sources, winner, report);
    if (lineage instanceof Fault)
      return report.add([warning("invalid-persona", brokenPersona(winner.offer, lineage))]);
    // A skim reads no icon, unless a snapshot has read it already.
    report.add(lineageWarnings(lineage).filter(({ code }) => reading === "use" || code !== "icon-dropped"));
    const withheld = unapproved(stage, entryGrant(winner.offer.entry, winner.from.scope));
    if (mayHide) warn(unapproved(stage, (await hidingOf(sources, winner, name, report))?.asked));
    warn(unapproved(stage, extendGrant(lineage)));
    warn(withheld);
    listed.push(build(lineage, await selectorOf(stage, sources, winner, true), !withheld));
  };
  await pacer.eachAsync(names ?? (await namesIn(sources)), (name) =>
    add(name).catch((thrown: unknown) => {
      const failed = asProfileError(thrown);
      if (failed.code === "source-failed" || failed.code === "cancelled") throw failed;
      report.add(failed.diagnostics.map((diagnostic) => warning(diagnostic.code, diagnostic)));
    }),
  );
  for (const source of sources.toReversed()) report.add((await source.survey?.(false)) ?? []);

  const defaults = [personas.choice(), ...personas.defaults];
  report.add(
    (await unknownDefaults(stage, personas, defaults)).map((problem) =>
      warning("profile-not-found", problem),
    ),
  );
  return {
    personas: Object.freeze(listed),
    defaultProfile: defaults.find(({ name }) => name !== undefined)?.name ?? null,
  };
}

/** With a file or a folder unread, a name that is not found may exist all the same, so none is reported then. */
export async function unknownDefaults(
  stage: PersonaStage,
  personas: Personas,
  defaults: readonly Selector[],
): Promise<Problem[]> {
  const isPartial = personas.diagnostics.some(
    ({ code, severity }) => code === "invalid-config" && severity === "error",
  );
  if (isPartial || personas.sources.some(({ blocked }) => blocked?.length)) return [];
  const problems: Problem[] = [];
  for (const selector of defaults) {
    if (typeof selector.name !== "string") continue;
    const { scope, name } = parseSelector(selector.name);
    const sources = within(personas.sources, scope);
    const picked = await pickOffer(sources, name, "skim").catch(asProfileError);
    if (!("winner" in picked)) problems.push(...picked.diagnostics);
    else if (!picked.winner) problems.push(await unknownName(stage, sources, selector));
  }
  return problems;
}
