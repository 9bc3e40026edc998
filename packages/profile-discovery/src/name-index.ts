import type { DirectoryEntry } from "@po-profiles/profile-confinement";
import { Candidate } from "./candidate.ts";
import type { Discovery } from "./discover-root.ts";

/** A name's place in a root, chained to its place in an earlier one. */
interface Sighting {
  readonly discovery: Discovery;
  readonly found: DirectoryEntry | Candidate;
  readonly earlier: Sighting | undefined;
}

// Resolving asks for a name or a few, and scanning for them is cheaper than indexing every other.
const MAX_SCANS = 4;

/** Finds the folders of a name among a scope's roots. */
export class NameIndex {
  readonly #discoveries: readonly Discovery[];
  #all: Map<string, Sighting> | undefined;
  #scans = 0;

  constructor(discoveries: readonly Discovery[]) {
    this.#discoveries = discoveries;
  }

  names(): Iterable<string> {
    return (this.#all ??= this.#sight()).keys();
  }

  /** The latest root first. */
  candidates(name: string): Candidate[] {
    if (++this.#scans > MAX_SCANS) this.#all ??= this.#sight();
    const candidates: Candidate[] = [];
    for (let sighting = (this.#all ?? this.#sight(name)).get(name); sighting; sighting = sighting.earlier) {
      const { discovery, found } = sighting;
      candidates.push(found instanceof Candidate ? found : discovery.candidateFor(found));
    }
    return candidates;
  }

  #sight(only?: string): Map<string, Sighting> {
    const sightings = new Map<string, Sighting>();
    for (const discovery of this.#discoveries) {
      for (const found of discovery.self ? [discovery.self] : discovery.children) {
        if (only === undefined || found.name === only)
          sightings.set(found.name, { discovery, found, earlier: sightings.get(found.name) });
      }
    }
    return sightings;
  }
}
