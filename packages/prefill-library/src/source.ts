import type { Keep, ScopeName } from "@po-profiles/profile-config";
import { childPath } from "@po-profiles/profile-confinement";
import { attemptRead, type Fault, once } from "@po-profiles/profile-diagnostics";
import type { ProfileSnapshot } from "./example.ts";
import { CONFIG_FILE, type Library, type LibraryEntry, listEntries, openLibrary } from "./library.ts";
import { type ProfileConfiguration, readConfig } from "./read-config.ts";
import { readExample } from "./read-example.ts";

/** What a source has under an id. */
export interface ExampleOffer {
  readonly path: string;
  /** The example, or why it cannot be used. */
  readonly content: ProfileSnapshot | Fault;
}

/**
 * One place that examples come from. It reads each thing at most once, and decides nothing. Its methods throw a
 * `Fault` where all of it is unusable.
 */
export interface ExampleSource {
  readonly scope: ScopeName;
  /** How messages name it: its folder, or `examples[0]` for an application's. */
  readonly path: string;
  /** Set where it is empty only because the host did not ask for it. It says how to ask. */
  readonly withheld?: string | undefined;
  /** Its examples are fetched by the application, so a change of files is no reason to fetch them again. */
  readonly isFetched?: boolean;
  /** Its default and bindings, or null where it does not exist. */
  open(): ProfileConfiguration | null;
  /** The ids that it may have, in order. */
  ids(): Promise<readonly string[]>;
  /** Null where it has no such id. */
  find(id: string): Promise<ExampleOffer | null>;
}

/** A library's folder as a source. */
export function librarySource(
  scope: ScopeName,
  library: Library,
  keep: Keep = (_key, parse) => parse(),
): ExampleSource {
  const root = once(() => openLibrary(library));
  const config = once(() => {
    const folder = root();
    return folder && keep(childPath(library.path, CONFIG_FILE), () => readConfig(library, folder));
  });
  const entries = once(() => listEntries(library, root()));
  const offers = new Map<string, ExampleOffer>();
  const offerOf = (entry: LibraryEntry): ExampleOffer => {
    // What is wrong with its folder is no broken edit, so it is thrown before a last good value can be given.
    const read = (): ProfileSnapshot => entry.open() && keep(entry.path, () => readExample(entry));
    const offer = offers.get(entry.name) ?? { path: entry.path, content: attemptRead(read) };
    offers.set(entry.name, offer);
    return offer;
  };
  return {
    scope,
    path: library.path,
    open() {
      // The format reports a broken configuration before an unusable catalog.
      const rules = config();
      entries();
      return rules;
    },
    ids: async () => entries().map(({ name }) => name),
    async find(id) {
      const entry = entries().find(({ name }) => name === id);
      return entry ? offerOf(entry) : null;
    },
  };
}
