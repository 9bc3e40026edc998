import { join } from "node:path";
import type { PersonaContent } from "@po-profiles/persona-identity";
import {
  isUntrusted,
  parseSelector,
  select,
  type Selector,
  servesTenants,
} from "@po-profiles/profile-config";
import {
  asProfileError,
  error,
  failure,
  Fault,
  HINTS,
  type Problem,
  ProfileError,
  throwIfAny,
  type TraceEntry,
  warning,
} from "@po-profiles/profile-diagnostics";
import { buildPersona, lineageWarnings } from "./build-persona.ts";
import { brokenPersona, composeLineage, inherited, type Lineage, suggestName } from "./compose-lineage.ts";
import { type Personas, type PersonaStage, soundPersonas, voiceOf } from "./open-personas.ts";
import type { Persona } from "./persona.ts";
import { below, pickOffer, pickWarnings, tracePick, type Winner, within } from "./pick-offer.ts";
import { defaultGrant, entryGrant, extendGrant, hidingOf } from "./protections.ts";
import type { Asked, Source } from "./source.ts";

/** The persona, and what it asks of the later stages. */
export interface SelectedPersona {
  readonly persona: Persona;
  /** What its own folder says, for making a copy. */
  readonly content: PersonaContent;
  readonly modelProfile: Selector;
  readonly prefill: Selector;
}

/**
 * To `run` a persona needs every approval. To `print` its text needs none for its `env` and `integration`, which are
 * left out. To `inspect` it needs none at all. What is not approved is a warning then.
 */
export type Purpose = "run" | "print" | "inspect";

/** The persona stage. Null where nothing names a persona. */
export async function selectPersona(
  stage: PersonaStage,
  requested: string | null | undefined,
  purpose: Purpose,
): Promise<SelectedPersona | null> {
  const { exportedProfile, variables, report } = stage.workspace;
  const given: Selector[] = [
    { name: requested, source: "the request" },
    { name: exportedProfile, source: variables.profile },
  ];
  const named = given.find(({ name }) => name !== undefined);
  // "No persona" needs no file, so it works while a catalog is broken.
  const personas = named?.name === null ? null : await soundPersonas(stage, "skim");
  const stored = !personas ? [] : named && !report.trace ? [] : [personas.choice(), ...personas.defaults];
  const selector = select("persona", [...given, ...stored], report);
  return personas && typeof selector?.name === "string"
    ? loadSelected(stage, personas, selector, purpose)
    : null;
}

async function loadSelected(
  stage: PersonaStage,
  personas: Personas,
  selector: Selector,
  purpose: Purpose,
): Promise<SelectedPersona> {
  const { report } = stage.workspace;
  const { scope, name } = parseSelector(selector.name ?? "");
  const sources = within(personas.sources, scope);
  // A folder that may not be read yet could hold the winner.
  throwIfAny(
    sources.flatMap(({ blocked = [] }) =>
      blocked.map(({ problem }) => error("approval-required", problem())),
    ),
  );

  const picked = await pickOffer(sources, name, "use");
  const { winner } = picked;
  report.add(pickWarnings(picked));
  const lineage = winner && (await composeLineage(personas.sources, winner, report));
  report.trace?.push(
    ...(await tracePick(
      winner ? below(sources, winner) : [],
      picked,
      lineage instanceof Fault ? lineage : null,
    )),
  );
  if (!winner || !lineage) {
    for (const source of sources)
      if (!servesTenants(source.scope)) report.add((await source.survey?.(false)) ?? []);
    throw failure("profile-not-found", await unknownName(stage, sources, selector));
  }
  if (lineage instanceof Fault) throw new ProfileError([brokenPersona(winner.offer, lineage)]);
  report.trace?.push(...traceFiles(lineage));
  report.add(lineageWarnings(lineage));

  const hiding = scope ? null : await hidingOf(personas.sources, winner, name, report);
  const [hide, entry, ...others] = [
    hiding?.asked ?? null,
    entryGrant(winner.offer.entry, winner.from.scope),
    extendGrant(lineage),
    defaultGrant(selector, lineage),
  ].map((asked) => unapproved(stage, asked));
  const needed = { run: [hide, entry, ...others], print: [hide, ...others], inspect: [] }[purpose];
  throwIfAny(needed.flatMap((problem) => (problem ? error("approval-required", problem) : [])));
  report.add(
    [hide, entry, ...others].flatMap((problem) => (problem ? warning("approval-required", problem) : [])),
  );
  if (hiding && !hiding.asked && !isUntrusted(selector.scope)) {
    const message = `the repository's "${name}" is used, and hides your own persona of that name`;
    report.add([
      warning("persona-shadowed", {
        file: winner.offer.source.path,
        message,
        hint: `personal:${name} selects yours`,
      }),
    ]);
  }

  const again = await selectorOf(stage, personas.sources, winner, scope === undefined);
  return {
    persona: buildPersona(lineage, again, voiceOf(personas), !entry),
    content: lineage.own.content,
    modelProfile: inherited(lineage, "modelProfile"),
    prefill: inherited(lineage, "prefill"),
  };
}

export function unapproved({ isApproved }: PersonaStage, asked: Asked | null | undefined): Problem | null {
  return asked && !isApproved(asked.grant) ? asked.problem() : null;
}

/** What selects exactly this persona again. It has its scope in front unless the bare name is sure to. */
export async function selectorOf(
  stage: PersonaStage,
  sources: readonly Source[],
  winner: Winner,
  wonByName: boolean,
): Promise<string> {
  const { offer } = winner;
  const name = offer.fullName ?? offer.name;
  const scoped = `${offer.source.scope}:${name}`;
  if (parseSelector(name).scope) return scoped;
  if (wonByName && name === offer.name) return name;
  if (sources.some(({ blocked }) => blocked?.length)) return scoped;
  const bare = await pickOffer(sources, name, "skim").catch((thrown: unknown) => void asProfileError(thrown));
  if (bare?.winner?.from !== winner.from) return scoped;
  const hiding = wonByName ? null : await hidingOf(sources, winner, name, stage.workspace.report);
  return unapproved(stage, hiding?.asked) ? scoped : name;
}

export async function unknownName(
  { workspace }: PersonaStage,
  sources: readonly Source[],
  selector: Selector,
): Promise<Problem> {
  const { source, place } = selector;
  const { name } = parseSelector(selector.name ?? "");
  const remedy = workspace.withheld ?? (sources.length > 0 ? HINTS.listPersonas : HINTS.noPersonas);
  if (!selector.scope && place)
    return {
      ...place,
      message: `${source} is "${selector.name}", which this folder does not have`,
      hint: HINTS.chooseAgain,
    };
  return {
    ...place,
    message: selector.scope
      ? "defaultProfile names a persona that does not exist"
      : `${source} names "${selector.name}", and no persona has that name`,
    hint: (await suggestName(sources, name, workspace.report)) ?? remedy,
  };
}

function traceFiles({ own, chain }: Lineage): TraceEntry[] {
  return chain.toReversed().flatMap((link) => {
    const { path } = link.offer.source;
    const source = link === own ? "its folder" : "extends";
    const file = (
      name: string,
      outcome: TraceEntry["outcome"],
      reason: string,
      at = join(path, name),
    ): TraceEntry => ({ stage: "persona", kind: "file", outcome, name, source, path: at, reason });
    const { files } = link.content;
    if (!files) return link === own ? [] : file(link.offer.name, "won", "part of the text", path);
    return [
      ...files.read.map((name) => file(name, "won", "part of the text")),
      ...(link === own ? files.unread.toSorted() : []).map((name) =>
        file(name, "skipped", "not a persona file, and not under include"),
      ),
    ];
  });
}
