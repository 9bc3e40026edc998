import { type ScopeName, servesTenants } from "@po-profiles/profile-config";
import { type Diagnostic, type Fault, type TraceEntry, warning } from "@po-profiles/profile-diagnostics";
import type { Offer, Reading, Source } from "./source.ts";

/** An offer that holds a name, broken or not. */
export interface Winner {
  readonly offer: Offer;
  readonly from: Source;
  /** What its own source has below it under that name. */
  readonly rivals: readonly Offer[];
}

export interface Picked {
  readonly winner: Winner | null;
  /** Higher offers that are unreadable or escape. */
  readonly ignored: readonly Offer[];
}

export function within(sources: readonly Source[], scope: ScopeName | undefined): readonly Source[] {
  return scope ? sources.filter((source) => source.scope === scope) : sources;
}

export function below(sources: readonly Source[], { from }: Winner): readonly Source[] {
  return sources.slice(sources.indexOf(from) + 1);
}

/** Precedence: the sources are asked from the highest down, and none is asked once one has the name. */
export async function pickOffer(
  sources: readonly Source[],
  name: string,
  reading: Reading,
  skips?: (offer: Offer) => boolean,
): Promise<Picked> {
  const ignored: Offer[] = [];
  let unreadable: Winner | undefined;
  for (const from of sources) {
    const found = from.find(name, reading);
    const offers = found instanceof Promise ? await found : found;
    for (const [index, offer] of offers.entries()) {
      if (offer.isIgnored) {
        ignored.push(offer);
        // A server has nobody to read a warning, so another source's persona never stands in for it.
        if (servesTenants(from.scope)) unreadable ??= { offer, from, rivals: [] };
      } else if (!skips?.(offer))
        return { winner: unreadable ?? { offer, from, rivals: offers.slice(index + 1) }, ignored };
    }
  }
  return { winner: null, ignored };
}

/** Warns of what a pick passed over: ignored offers, and losers among the roots of the winner's file. */
export function pickWarnings({ winner, ignored }: Picked): Diagnostic[] {
  const losers = winner?.rivals.filter((rival) => isRival(rival, winner.offer)) ?? [];
  return [
    ...ignored.map(ignoredPersona),
    ...losers.map(({ name, source }) =>
      warning("persona-shadowed", {
        file: source.path,
        message: `persona "${name}" is shadowed by ${winner?.offer.source.path}, in a later root`,
        hint: "rename one of the two folders, or give this one an entry under another name",
      }),
    ),
  ];
}

function ignoredPersona({ name, content }: Offer): Diagnostic {
  return warning("persona-ignored", (content as Fault).about(`persona "${name}" is ignored:`));
}

/** The whole contest. Only an explanation looks below the winner, and what it finds there changes nothing. */
export async function tracePick(
  lower: readonly Source[],
  { winner, ignored }: Picked,
  fault: Fault | null,
): Promise<TraceEntry[]> {
  const trace = ignored.map((offer) => traced(offer, "skipped", (offer.content as Fault).message));
  if (!winner) return trace;
  const { offer } = winner;
  trace.push(
    traced(offer, fault ? "failed" : "won", fault?.message ?? "the highest source that has the name"),
  );
  const losers = [...winner.rivals];
  for (const source of lower)
    losers.push(...(await (async () => source.find(offer.name, "skim"))().catch(() => [])));
  for (const loser of losers.filter((other) => isRival(other, offer))) {
    const reason = passOf(loser) === passOf(offer) ? "a later one wins" : `a ${passOf(offer)} wins`;
    trace.push(traced(loser, "shadowed", reason));
  }
  return trace;
}

/** One folder that two roots reach, or that an entry names, is no rival of itself. */
function isRival(loser: Offer, winner: Offer): boolean {
  return !loser.isIgnored && (loser.entry !== undefined || loser.identity !== winner.identity);
}

function passOf({ source: { scope, kind } }: Offer): string {
  if (servesTenants(scope)) return "host's source";
  return `${scope} ${{ explicit: "entry", discovered: "root", collection: "collection" }[kind]}`;
}

function traced(offer: Offer, outcome: TraceEntry["outcome"], reason: string): TraceEntry {
  return {
    stage: "persona",
    kind: "candidate",
    outcome,
    name: offer.name,
    source: passOf(offer),
    path: offer.source.path,
    reason,
  };
}
