import { joinTexts, PERSONA_FILES, type PersonaContent } from "@po-profiles/persona-identity";
import {
  isUntrusted,
  isUsersOwn,
  mayExtend,
  ownerOf,
  parseSelector,
  type ScopeName,
  type Selector,
  servesTenants,
} from "@po-profiles/profile-config";
import {
  asFault,
  type Diagnostic,
  didYouMean,
  error,
  Fault,
  type Report,
} from "@po-profiles/profile-diagnostics";
import { below, type Picked, pickOffer, type Winner, within } from "./pick-offer.ts";
import type { Offer, Source } from "./source.ts";

const MAX_PARENTS = 8;
const MAX_SUGGESTED = 3;

/** One persona of a lineage. */
export interface Link {
  readonly offer: Offer;
  readonly content: PersonaContent;
  /** It is a repository's, or above one, and was reached from a personal persona. It gives text and tool limits only. */
  readonly isForeign: boolean;
}

/** A persona with those that it extends. */
export interface Lineage {
  readonly own: Link;
  /** Nearest first, starting with `own`. */
  readonly chain: readonly Link[];
  readonly text: string;
}

/** Follows `extends`. A fault whose `detail` is "elsewhere" lacks a parent that this place may simply not have. */
export async function composeLineage(
  sources: readonly Source[],
  winner: Winner,
  report: Report,
): Promise<Lineage | Fault> {
  const { offer } = winner;
  if (offer.content instanceof Fault) return offer.content;
  const own = { offer, content: offer.content, isForeign: false };
  const chain = [own];
  try {
    for (let [child, link] = [winner, own]; link.content.header.extends !== undefined;) {
      child = await parentOf(sources, child, chain, report);
      const { content, source } = child.offer;
      if (content instanceof Fault) throw content.about("a persona that it extends is broken:");
      const isForeign = link.isForeign || (isUsersOwn(link.offer.source.scope) && isUntrusted(source.scope));
      chain.push((link = { offer: child.offer, content, isForeign }));
    }
    const text = joinTexts(textsOf(chain), offer.source.path);
    if (text !== "") return { own, chain, text };
  } catch (thrown) {
    const fault = asFault(thrown);
    if (fault.isPassing) throw thrown;
    return fault;
  }
  const hint = own.content.files
    ? `write some in ${PERSONA_FILES.join(", ")}; front matter is not text`
    : "give it some";
  return new Fault("invalid", { file: offer.source.path, message: "the persona has no text", hint });
}

/** The parts of the text, in order. */
export function textsOf(chain: readonly Link[]): string[] {
  return chain
    .map(({ content }) => content.text)
    .filter(Boolean)
    .toReversed();
}

async function parentOf(
  sources: readonly Source[],
  child: Winner,
  chain: readonly Link[],
  report: Report,
): Promise<Winner> {
  const { header, locate } = child.offer.content as PersonaContent;
  const broken = (message: string, hint: string, detail?: string): Fault =>
    new Fault("invalid", { ...locate(["extends"]), message, hint, detail });
  const ownScope = child.offer.source.scope;
  const { scope = ownScope, name } = parseSelector(header.extends ?? "");
  if (!mayExtend(ownScope, scope))
    throw broken(
      `extends cannot reach from the ${ownScope} scope into another`,
      "name a persona of its own scope",
    );

  let picked: Picked =
    scope === ownScope && name === child.offer.name
      ? { winner: child, ignored: [] }
      : await pickOffer(within(sources, scope), name, "use");
  const itself = picked.winner?.offer.identity === child.offer.identity ? picked.winner : null;
  if (itself) {
    const hidden = [{ ...itself.from, find: () => itself.rivals }, ...below(sources, itself)];
    picked = await pickOffer(hidden, name, "use", ({ identity }) => identity === child.offer.identity);
    if (picked.winner && picked.winner.from === hidden[0])
      picked = { ...picked, winner: { ...picked.winner, from: itself.from } };
  }

  const {
    winner,
    ignored: [unreadable],
  } = picked;
  if (!winner && unreadable) return { offer: unreadable, from: child.from, rivals: [] };
  if (!winner && itself)
    throw broken(
      "extends forms a cycle: it names the persona itself, which hides no other here",
      "name another persona",
      "elsewhere",
    );
  if (!winner) {
    const hint =
      (await suggestName(within(sources, scope), name, report)) ?? lacksParent(ownScope, scope, name);
    throw broken(
      `extends names a persona that ${ownerOf(scope)} does not have`,
      hint,
      scope !== ownScope || name.includes("/") ? "elsewhere" : undefined,
    );
  }
  if (chain.some(({ offer }) => offer.identity === winner.offer.identity))
    throw broken("extends forms a cycle", "remove one of its links");
  if (chain.length > MAX_PARENTS)
    throw broken(`extends is past the limit of ${MAX_PARENTS} levels`, "shorten the chain");
  return winner;
}

function lacksParent(ownScope: ScopeName, scope: ScopeName, name: string): string {
  if (scope !== ownScope) return "it works only inside a repository that has that persona";
  if (name.includes("/")) return "check that the collection is declared, and still has that persona";
  return isUsersOwn(ownScope)
    ? "name a personal persona, COLLECTION/NAME or repository:NAME"
    : `name another persona of ${ownerOf(scope)}`;
}

export async function suggestName(
  sources: readonly Source[],
  typed: string,
  report: Report,
): Promise<string | undefined> {
  if (!report.maySuggest()) return undefined;
  const lists: string[][] = [];
  for (const source of sources) if (!servesTenants(source.scope)) lists.push([...(await source.names())]);
  const names = lists.flat();
  // The likeliest slip is to leave out the collection.
  const inCollections = names.filter((name) => name.endsWith(`/${typed}`)).slice(0, MAX_SUGGESTED);
  if (inCollections.length === 0) return didYouMean(typed, names);
  return `did you mean ${inCollections.map((name) => `"${name}"`).join(" or ")}?`;
}

/** The nearest link that names a model profile or an example. */
export function declarerOf({ chain }: Lineage, key: "modelProfile" | "prefill"): Link | undefined {
  return chain.find(({ content, isForeign }) => !isForeign && content.header[key] !== undefined);
}

/** What a lineage asks of a later stage. */
export function inherited(lineage: Lineage, key: "modelProfile" | "prefill"): Selector {
  const link = declarerOf(lineage, key);
  const { scope } = lineage.own.offer.source;
  return {
    name: link?.content.header[key],
    source: `the persona's ${key}`,
    place: link?.content.locate([key]),
    // A repository that inherits a model profile has chosen it. An example lies where it was named.
    scope: key === "modelProfile" && isUntrusted(scope) ? scope : (link?.offer.source.scope ?? scope),
  };
}

export function brokenPersona({ name }: Offer, fault: Fault): Diagnostic {
  return error("invalid-persona", fault.about(`persona "${name}" cannot be used:`));
}
