import {
  COLLECTIONS_FILE,
  hasConfigFile,
  misnamedConfigFiles,
  type Places,
  readCatalog,
  readProjectChoice,
  readScopeVoice,
  type Scope,
  type Selector,
  shadowVoice,
  type VoiceSettings,
  type Workspace,
} from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  Fault,
  once,
  Report,
  throwIfAny,
} from "@po-profiles/profile-diagnostics";
import type { Pacer } from "@po-profiles/profile-confinement";
import { type ApplicationPersonas, applicationSource } from "./application-source.ts";
import { brokenPersona, composeLineage } from "./compose-lineage.ts";
import { scopeSources } from "./disk/scope-sources.ts";
import type { IsApproved } from "./grants.ts";
import { pickOffer, within } from "./pick-offer.ts";
import type { Reading, Source } from "./source.ts";

/** All that the persona stage decides on. */
export interface Personas {
  /** Highest first: the entries of each scope, then what each scope discovers, then the application's. */
  readonly sources: readonly Source[];
  /** Each scope's `defaultProfile`, highest first. */
  readonly defaults: readonly Selector[];
  /** What opening them found. An error fails every call but `check`. */
  readonly diagnostics: readonly Diagnostic[];
  /** The user's own choice for this project. It is read at the first question. */
  readonly choice: () => Selector;
  /** The voice of each `config.yaml`, lowest first, or the host's in their place. */
  readonly voices: readonly (() => VoiceSettings | null)[];
}

/** What the persona stage is given for one call. */
export interface PersonaStage {
  readonly workspace: Pick<Workspace, "report" | "pacer" | "exportedProfile" | "variables" | "withheld">;
  /** Opens the sources, once. `entries` says how to read each explicit entry, since all are validated. */
  readonly personas: (entries: Reading | "unread") => Promise<Personas>;
  readonly isApproved: IsApproved;
}

export interface PersonaOptions {
  /** The application's personas. Of a list, the later is over the earlier. */
  readonly personas?: ApplicationPersonas | readonly ApplicationPersonas[] | undefined;
  /** Default: `voice.autoCapture.tts` of `.po/config.yaml`, personal then repository. */
  readonly voice?: VoiceSettings | null | undefined;
}

export interface PersonaWiring extends PersonaOptions {
  readonly isApproved: IsApproved;
  /** Opens a scope's collections. It is called only for a scope that has the file. */
  readonly collections?: (places: Places, scope: Scope, isApproved: IsApproved) => Promise<Source>;
  /** The application's sources that the caller has read already, by their labels. */
  readonly held?: ReadonlyMap<string, Source> | undefined;
}

/** The application's sources with what messages call them, lowest first. */
export function labelled({ personas = [] }: PersonaOptions): [given: ApplicationPersonas, label: string][] {
  return [personas].flat().map((given, index) => [given, `personas[${index}]`]);
}

/** The sources of these places. Nothing is read until the stage asks. */
export function personaSources(places: Places, wiring: PersonaWiring): PersonaStage["personas"] {
  let opened: Promise<Personas> | undefined;
  return (entries) => (opened ??= openPersonas(places, wiring, entries));
}

async function openPersonas(
  places: Places,
  wiring: PersonaWiring,
  reading: Reading | "unread",
): Promise<Personas> {
  const { isApproved, collections, voice } = wiring;
  const found = new Report();
  const [discovered, explicit, defaults]: [Source[], Source[], Selector[]] = [[], [], []];

  for (const [given, label] of labelled(wiring))
    await found.tolerate(() =>
      discovered.push(wiring.held?.get(label) ?? applicationSource(places, given, label)),
    );
  for (const scope of places.scopes) {
    await found.tolerate(async () => {
      found.add(misnamedConfigFiles(places, scope));
      if (collections && hasConfigFile(places, scope, COLLECTIONS_FILE))
        await found.tolerate(async () => discovered.push(await collections(places, scope, isApproved)));
      const catalog = readCatalog(places, scope);
      const { value: name, place } = catalog.defaultProfile ?? {};
      defaults.unshift({ name, source: `the ${scope.name} default`, place: place?.(), scope: scope.name });
      if (catalog.roots.length + catalog.entries.length === 0) return;
      const sources = await scopeSources(places, catalog, isApproved);
      discovered.push(sources.discovered);
      if (catalog.entries.length > 0) explicit.push(sources.explicit);
    });
  }

  const sources = [...discovered, ...explicit].toReversed();
  for (const source of sources.toReversed()) found.add(source.diagnostics ?? []);
  if (reading !== "unread")
    for (const source of explicit)
      await validateEntries(sources, source, reading, { ...places, report: found });
  return {
    sources,
    defaults,
    diagnostics: found.diagnostics,
    choice: once(() => readProjectChoice(places)),
    voices:
      voice === undefined
        ? places.scopes.map((scope) => once(() => readScopeVoice(places, scope)))
        : [() => voice],
  };
}

/** A broken entry is an error whichever persona is wanted, unless all that it lacks is a parent from somewhere else. */
async function validateEntries(
  sources: readonly Source[],
  entries: Source,
  reading: Reading,
  { report, pacer }: Workspace,
): Promise<void> {
  const mayLackParents = within(sources, entries.scope).some(({ blocked }) => blocked?.length);
  await pacer.eachAsync(await entries.names(), async (name) => {
    try {
      const { winner } = await pickOffer([entries], name, reading);
      const fault =
        winner && (mayLackParents ? winner.offer.content : await composeLineage(sources, winner, report));
      if (winner && fault instanceof Fault && fault.detail !== "elsewhere")
        report.add([brokenPersona(winner.offer, fault)]);
    } catch (thrown) {
      // Its own source has reported it, or a collection that it extends will when it is selected.
      asProfileError(thrown);
    }
  });
}

/** The sources, for a call that needs them sound. Throws every invalid file, root and entry as one error. */
export async function soundPersonas(
  { personas, workspace }: PersonaStage,
  entries: Reading,
): Promise<Personas> {
  const opened = await personas(entries);
  workspace.report.add(opened.diagnostics.filter(({ severity }) => severity === "warning"));
  throwIfAny(opened.diagnostics.filter(({ severity }) => severity === "error"));
  return opened;
}

/** Reads all that any call could ask for, and gives every name. What is broken is left to fail those calls. */
export async function holdPersonas(open: PersonaStage["personas"], pacer: Pacer): Promise<Set<string>> {
  const { sources, choice, voices } = await open("use");
  const ignored = new Report();
  const names = new Set<string>();
  for (const read of [choice, ...voices]) await ignored.tolerate<unknown>(read);
  for (const source of sources) {
    await pacer.eachAsync((await ignored.tolerate(() => source.names())) ?? [], (name) => {
      names.add(name);
      return ignored.tolerate(async () => [await source.find(name, "use"), await source.labelsOf?.(name)]);
    });
    for (const isThorough of [false, true]) await ignored.tolerate(() => source.survey?.(isThorough));
  }
  return names;
}

export function voiceOf({ voices }: Personas): VoiceSettings | null {
  return shadowVoice(...voices.map((read) => read()));
}

/** Sorted by UTF-16 code unit. Some may turn out to be plain folders. */
export async function namesIn(sources: readonly Source[]): Promise<string[]> {
  const names = new Set<string>();
  for (const source of sources) for (const name of await source.names()) names.add(name);
  return [...names].toSorted();
}
