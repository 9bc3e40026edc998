import type { ModelGrant } from "@po-profiles/fallback-precedence";
import type { Places } from "@po-profiles/profile-config";
import { digestOf } from "@po-profiles/profile-confinement";
import { failAs, failure, once, orNull } from "@po-profiles/profile-diagnostics";
import type { PersonaGrant } from "@po-profiles/profile-discovery";
import { isMapping } from "@po-profiles/profile-formats";
import { addApprovals, locateStore, readApprovals, removeApprovals } from "./approval-store.ts";

/** Something that a repository asks for, and gets only once the user has approved it. */
export type Grant = PersonaGrant | ModelGrant;

/** What the user has approved. The store is read at the first question, which most calls never ask. */
export class Approvals {
  /** Reads the store, if it has not been read. Throws `approval-store`. */
  readonly load: () => ReadonlySet<string>;
  readonly isApproved: (grant: Grant) => boolean;

  constructor(places: Places, trustAll: boolean) {
    this.load = once(() => {
      const store = trustAll ? null : orNull(() => locateStore(places));
      return store ? readApprovals(places, store) : new Set<string>();
    });
    this.isApproved = (grant) => trustAll || this.load().has(grantDigest(grant));
  }

  /** Those of the grants that are not approved, each once. */
  pending(grants: readonly Grant[]): Grant[] {
    const distinct = new Map(grants.map((grant) => [grantDigest(grant), grant]));
    return [...distinct.values()].filter((grant) => !this.isApproved(grant));
  }
}

/** Stores the content of these very grants: one that has changed since it was shown stays unapproved. */
export async function approveGrants(places: Places, grants: readonly Grant[]): Promise<void> {
  const given: unknown = grants;
  if (!Array.isArray(given) || !given.every(isMapping))
    throw failure("invalid-option", {
      message: "approve takes a list of grants",
      hint: "pass it what pendingGrants() gives",
    });
  if (grants.length > 0)
    await addApprovals(
      places,
      failAs("approval-store", () => locateStore(places)),
      grants.map(grantDigest),
    );
}

export function revokeGrants(places: Places): void {
  const store = orNull(() => locateStore(places));
  if (store) removeApprovals(places, store);
}

/** Identifies a grant by its content: not by its file, its layout or the order of its keys. */
function grantDigest(grant: Grant): string {
  return digestOf(JSON.stringify({ ...grant, file: undefined }, withSortedKeys));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .toSorted()
      .map((key) => [key, value[key]]),
  );
}
