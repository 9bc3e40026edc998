import type { ModelGrant } from "@po-profiles/fallback-precedence";
import { digestOf } from "@po-profiles/profile-confinement";
import { isMapping } from "@po-profiles/profile-formats";
import type { PersonaGrant } from "@po-profiles/profile-discovery";

/** Something that a repository asks for, and gets only once the user has approved it. */
export type Grant = PersonaGrant | ModelGrant;

/** Identifies a grant by its content: not by its file, its layout or the order of its keys. */
export function grantDigest(grant: Grant): string {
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
