import { Pacer } from "@po-profiles/profile-confinement";
import { deepFreeze } from "@po-profiles/profile-diagnostics";
import type { Failed, ProfileDiagnostic } from "./diagnostic.ts";
import { asExampleFault, ExampleFault, orFault } from "./fault.ts";
import { type Library, type LibraryOptions, openLibraryAt } from "./library.ts";
import type { ProfileSnapshot } from "./manifest.ts";
import { type ProfileConfiguration, readConfig } from "./read-config.ts";
import { readExample } from "./read-example.ts";
import { scanCandidates } from "./scan-candidates.ts";

export type ProfileCatalogLoad =
  | {
      readonly status: "loaded";
      readonly profiles: readonly ProfileSnapshot[];
      readonly diagnostics: readonly ProfileDiagnostic[];
    }
  | Failed;

export type ProfileConfigLoad = ({ readonly status: "loaded" } & ProfileConfiguration) | Failed;

/** The valid examples of a library, with a diagnostic for each candidate that is left out. */
export async function loadProfileCatalog(
  libraryRoot: string,
  options: LibraryOptions = {},
): Promise<ProfileCatalogLoad> {
  try {
    const { profiles, faults } = await readCatalog(openLibraryAt(libraryRoot, options), new Pacer());
    return deepFreeze({
      status: "loaded",
      profiles,
      diagnostics: faults.map(({ failed }) => failed.diagnostic),
    });
  } catch (thrown) {
    return asExampleFault(thrown).failed;
  }
}

/** The default example and the binding rules of a library. */
export async function loadProfileConfig(
  libraryRoot: string,
  options: LibraryOptions = {},
): Promise<ProfileConfigLoad> {
  const config = orFault(() => readConfig(openLibraryAt(libraryRoot, options)));
  return config instanceof ExampleFault ? config.failed : Object.freeze({ status: "loaded", ...config });
}

/** Throws `ExampleFault` where the whole catalog is unusable. */
export async function readCatalog(
  library: Library,
  pacer: Pacer,
): Promise<{ profiles: ProfileSnapshot[]; faults: ExampleFault[] }> {
  const profiles: ProfileSnapshot[] = [];
  const faults: ExampleFault[] = [];
  await pacer.each(scanCandidates(library), (candidate) => {
    const example = readExample(candidate);
    if (example instanceof ExampleFault) faults.push(example);
    else profiles.push(example);
  });
  return { profiles, faults };
}
