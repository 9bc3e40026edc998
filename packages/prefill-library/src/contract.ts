// The API of the prefill format, under the format's own names and rules: the `po-profiles/prefill` export.
// It gives each failure as a status, where the rest of the package throws a `Fault`.
import { Pacer, untilSettled } from "@po-profiles/profile-confinement";
import { asFault, deepFreeze, Report } from "@po-profiles/profile-diagnostics";
import {
  chooseExample,
  fetchExample,
  type HostModel,
  type NoExample,
  type ProfileChoice,
  type ProfileEnvironment,
  type SelectedExample,
} from "./choose-example.ts";
import {
  classificationOf,
  type ProfileDiagnosticCategory,
  type ProfileDiagnosticCode,
} from "./diagnostic.ts";
import type { ProfileSnapshot } from "./example.ts";
import { type LibraryOptions, listEntries, openLibrary, strictLibrary } from "./library.ts";
import { type ProfileConfiguration, readConfig } from "./read-config.ts";
import { readExample } from "./read-example.ts";
import { type ExampleSource, librarySource } from "./source.ts";
import {
  addBinding,
  type ConfigWriteResult,
  type ProfileBindingRequest,
  removeBinding,
  setDefault,
} from "./write-config.ts";
import { type ProfileWriteRequest, type ProfileWriteResult, writeExample } from "./write-example.ts";

export {
  type HostModel,
  PROFILE_OFF_ENVIRONMENT_VARIABLE,
  type ProfileChoice,
  type ProfileEnvironment,
} from "./choose-example.ts";
export type { ProfileDiagnosticCategory, ProfileDiagnosticCode } from "./diagnostic.ts";
export { isProfileId, type ProfilePart, type ProfileSnapshot } from "./example.ts";
export type { LibraryOptions } from "./library.ts";
export {
  CONFIGURATION_SCHEMA_VERSION,
  type ConfigurationDocument,
  type ProfileBinding,
  type ProfileConfiguration,
} from "./read-config.ts";
export type { ConfigWriteFailure, ConfigWriteResult, ProfileBindingRequest } from "./write-config.ts";
export type { ProfileWriteFailure, ProfileWriteRequest, ProfileWriteResult } from "./write-example.ts";

/** It never holds a path, a file name or any of a file's content. */
export interface ProfileDiagnostic {
  readonly category: ProfileDiagnosticCategory;
  readonly code: ProfileDiagnosticCode;
  readonly profileId: string | null;
  /** The candidate's place in the sorted scan, from 1, until its manifest has given it an id. */
  readonly candidateOrdinal: number | null;
}

interface Failed {
  readonly status: "failed";
  readonly diagnostic: ProfileDiagnostic;
}

export type ProfileCatalogLoad =
  | {
      readonly status: "loaded";
      readonly profiles: readonly ProfileSnapshot[];
      readonly diagnostics: readonly ProfileDiagnostic[];
    }
  | Failed;

export type ProfileConfigLoad = ({ readonly status: "loaded" } & ProfileConfiguration) | Failed;
export type ProfileResolution = SelectedExample<"choice" | "default"> | NoExample | Failed;

export interface ResolveProfileOptions extends LibraryOptions {
  readonly libraryRoot: string;
  readonly environment: ProfileEnvironment;
  readonly choice: ProfileChoice;
  /** The model of the session that is about to apply an example, or null without one. */
  readonly model: HostModel | null;
}

/** The valid examples of a library, with a diagnostic for each candidate that is left out. */
export async function loadProfileCatalog(
  libraryRoot: string,
  options: LibraryOptions = {},
): Promise<ProfileCatalogLoad> {
  try {
    const library = strictLibrary(libraryRoot, options);
    const pacer = new Pacer();
    const profiles: ProfileSnapshot[] = [];
    const diagnostics: ProfileDiagnostic[] = [];
    for (const [index, entry] of listEntries(library, openLibrary(library)).entries()) {
      await pacer.pause();
      let profileId: string | null = null;
      try {
        profiles.push(await untilSettled(() => readExample(entry, () => (profileId = entry.name))));
      } catch (thrown) {
        diagnostics.push(failed(thrown, profileId, profileId === null ? index + 1 : null).diagnostic);
      }
    }
    return deepFreeze({ status: "loaded", profiles, diagnostics });
  } catch (thrown) {
    return failed(thrown);
  }
}

/** The default example and the binding rules of a library. */
export async function loadProfileConfig(
  libraryRoot: string,
  options: LibraryOptions = {},
): Promise<ProfileConfigLoad> {
  const library = strictLibrary(libraryRoot, options);
  return untilSettled(() => readConfig(library, openLibrary(library))).then(
    (config) => Object.freeze({ status: "loaded", ...config }),
    failed,
  );
}

/** Which example opens a new conversation. It reads, and never writes. */
export async function resolveProfile(options: ResolveProfileOptions): Promise<ProfileResolution> {
  const { libraryRoot, environment, choice, model } = options;
  let opened: ExampleSource | undefined;
  const settled = <T>(read: (source: ExampleSource) => T | Promise<T>): Promise<T> =>
    untilSettled(async () => {
      // A source keeps what it has read, so only one whose read went well is used again.
      const source = opened ?? librarySource("personal", strictLibrary(libraryRoot, options));
      opened = undefined;
      const result = await read(source);
      opened = source;
      return result;
    });
  // To the format, an example that cannot be read just now is unavailable like any other.
  const find: ExampleSource["find"] = (id) =>
    settled((source) => source.find(id)).catch((thrown: unknown) => ({ path: id, content: asFault(thrown) }));
  const report = new Report();
  let profileId: string | null = null;
  try {
    const wanted = await settled((source) =>
      chooseExample({ environment, choice, model }, [{ ...source, find }], report),
    );
    if (wanted.status !== "wanted") return Object.freeze(wanted);
    profileId = wanted.name;
    // With no persona in the request, no persona is the source.
    return Object.freeze(await fetchExample(wanted, report)) as ProfileResolution;
  } catch (thrown) {
    return failed(thrown, profileId);
  }
}

/** Creates an example, which appears whole or not at all, or replaces one file of an example. */
export async function writeProfile(
  libraryRoot: string,
  request: ProfileWriteRequest,
  options: LibraryOptions = {},
): Promise<ProfileWriteResult> {
  return writeExample(strictLibrary(libraryRoot, options), request);
}

/** Adds one rule, under an id from the system's random source. */
export async function addProfileBinding(
  libraryRoot: string,
  request: ProfileBindingRequest,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  return addBinding(strictLibrary(libraryRoot, options), request);
}

/** Removes every rule that carries the id. An id that none carries is `invalid-binding`. */
export async function removeProfileBinding(
  libraryRoot: string,
  bindingId: string,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  return removeBinding(strictLibrary(libraryRoot, options), bindingId);
}

/** Sets the default example, or clears it with null. An invalid id is `invalid-binding`. */
export async function setDefaultProfile(
  libraryRoot: string,
  profileId: string | null,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  return setDefault(strictLibrary(libraryRoot, options), profileId);
}

function failed(
  thrown: unknown,
  profileId: string | null = null,
  candidateOrdinal: number | null = null,
): Failed {
  const [category, code] = classificationOf(asFault(thrown)).split("/") as [
    ProfileDiagnosticCategory,
    ProfileDiagnosticCode,
  ];
  return deepFreeze({ status: "failed", diagnostic: { category, code, profileId, candidateOrdinal } });
}
