// What a repository must ask for before its personas may undo something of the user's.
import {
  approvalProblem,
  type CatalogEntry,
  isUntrusted,
  isUsersOwn,
  type ScopeName,
  type Selector,
} from "@po-profiles/profile-config";
import { asProfileError, Fault, type Report } from "@po-profiles/profile-diagnostics";
import { composeLineage, declarerOf, type Lineage } from "./compose-lineage.ts";
import { below, pickOffer, type Winner } from "./pick-offer.ts";
import type { Asked, Source } from "./source.ts";

export interface Hiding {
  /** Set where the hidden persona has tool limits or a model profile. */
  readonly asked: Asked | null;
}

/** Null unless the winner is a repository's, and a personal persona has the name too. */
export async function hidingOf(
  sources: readonly Source[],
  winner: Winner,
  name: string,
  report: Report,
): Promise<Hiding | null> {
  const { offer } = winner;
  if (!isUntrusted(offer.source.scope)) return null;
  const personal = below(sources, winner).filter(({ scope }) => isUsersOwn(scope));
  let isProtected: boolean;
  try {
    const { winner: hidden } = await pickOffer(personal, name, "skim");
    if (!hidden || hidden.offer.identity === offer.identity) return null;
    const lineage = await composeLineage(sources, hidden, report);
    isProtected =
      lineage instanceof Fault || isLimited(lineage) || declarerOf(lineage, "modelProfile") !== undefined;
  } catch (thrown) {
    // What cannot be read may well have limits.
    asProfileError(thrown);
    isProtected = true;
  }
  if (!isProtected) return { asked: null };
  const [file, profile] = [offer.source.path, offer.name];
  const request = `the repository's "${profile}" hides yours (personal:${name}), with its tool limits or model profile`;
  return {
    asked: { grant: { kind: "hide", file, profile }, problem: () => approvalProblem(request, { file }) },
  };
}

function isLimited({ chain }: Lineage): boolean {
  return chain.some(({ content: { allows } }) => !(allows.edit && allows.shell && allows.web));
}

export function entryGrant(entry: CatalogEntry | undefined, scope: ScopeName): Asked | null {
  if (!entry || !isUntrusted(scope)) return null;
  const { file, name, env, integration, place } = entry;
  const parts = [Object.keys(env).length > 0 && "env", integration && "an integration"].filter(Boolean);
  if (parts.length === 0) return null;
  return {
    grant: { kind: "entry", file, profile: name, env, integration },
    problem: () => approvalProblem(`the repository's entry "${name}" sets ${parts.join(" and ")}`, place()),
  };
}

/** A personal persona that extends a repository's would otherwise take the text of any clone that has the name. */
export function extendGrant({ chain }: Lineage): Asked | null {
  const at = chain.findIndex(({ isForeign }) => isForeign);
  const [child, parent] = at > 0 ? chain.slice(at - 1) : [];
  if (!child || !parent) return null;
  const { name, source } = parent.offer;
  const request = `your persona "${child.offer.name}" extends this repository's "${name}"`;
  return {
    grant: { kind: "extend", file: source.path, profile: name },
    problem: () => approvalProblem(request, child.content.locate(["extends"])),
  };
}

/** A repository must not start, unasked, a personal persona that sets variables, picks a model or can reach secrets. */
export function defaultGrant({ scope, place = {} }: Selector, lineage: Lineage): Asked | null {
  const { name, source, entry } = lineage.own.offer;
  if (!isUntrusted(scope) || !isUsersOwn(source.scope)) return null;
  const provider = entry?.integration?.provider;
  const parts = [
    Object.keys(entry?.env ?? {}).length > 0 && "env",
    declarerOf(lineage, "modelProfile") && "a model profile",
    provider !== undefined && "an integration",
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return {
    grant: {
      kind: "default",
      file: place.file ?? "",
      profile: name,
      ...(provider !== undefined && { provider }),
    },
    problem: () =>
      approvalProblem(`the repository's default is a personal persona with ${parts.join(" and ")}`, place),
  };
}
