import type { ScopeName } from "@po-profiles/profile-config";
import { childPath } from "@po-profiles/profile-confinement";
import {
  didYouMean,
  error,
  failure,
  type Problem,
  type Selector,
  warning,
} from "@po-profiles/profile-diagnostics";
import { LIST_HINT } from "./diagnostic.ts";
import { asExampleFault, ExampleFault, orFault } from "./fault.ts";
import type { Library } from "./library.ts";
import { readCatalog } from "./load-library.ts";
import type { ProfileSnapshot } from "./manifest.ts";
import { openScopeLibrary, type PersonaExample, type PrefillStage } from "./prefill-stage.ts";
import { CONFIG_FILE, type ProfileConfiguration, readConfig } from "./read-config.ts";
import { isForcedOff } from "./resolve-example.ts";

/** One library, read in full. */
export interface ExampleLibrary extends ProfileConfiguration {
  readonly scope: ScopeName;
  readonly path: string;
  readonly profiles: readonly ProfileSnapshot[];
}

const SCOPES = ["personal", "repository"] as const;

/** The libraries that exist. An invalid example is left out with a warning; an unusable library is `prefill-failed`. */
export async function listLibraries(stage: PrefillStage, only?: ScopeName): Promise<ExampleLibrary[]> {
  const { report, pacer } = stage.workspace;
  const libraries: ExampleLibrary[] = [];
  try {
    for (const scope of only ? [only] : SCOPES) {
      const library = openScopeLibrary(stage, scope);
      if (!library.folder) continue;
      const config = appliedConfig(stage, scope, library);
      const { profiles, faults } = await readCatalog(library, pacer);
      report.add(faults.map(({ problem }) => warning("prefill-failed", problem)));
      libraries.push({ scope, path: library.path, profiles, ...config });
    }
  } catch (thrown) {
    throw failure("prefill-failed", asExampleFault(thrown).problem);
  }
  return libraries;
}

/** One valid example of these libraries, the first library's before the next's. Throws `prefill-failed`. */
export function exampleIn(libraries: readonly ExampleLibrary[], id: string): ProfileSnapshot {
  const examples = libraries.flatMap(({ profiles }) => profiles);
  const example = examples.find((candidate) => candidate.id === id);
  if (example) return example;
  const hint =
    didYouMean(
      id,
      examples.map((candidate) => candidate.id),
    ) ?? LIST_HINT;
  throw failure("prefill-failed", { message: `no valid example has the id "${id}"`, hint });
}

/** Reports everything that is wrong in either library, and each reference to an example that is not there. */
export async function checkLibraries(
  stage: PrefillStage,
  references: readonly PersonaExample[],
): Promise<void> {
  const { report, env } = stage.workspace;
  const setting = orFault(() => isForcedOff(env));
  if (setting instanceof ExampleFault) report.add([error("prefill-failed", setting.problem)]);
  for (const scope of SCOPES) {
    const named = references.filter((reference) => reference.scope === scope).map(({ prefill }) => prefill);
    const problems = await libraryProblems(stage, scope, named).catch((thrown: unknown) => [
      asExampleFault(thrown).problem,
    ]);
    report.add(problems.map((problem) => error("prefill-failed", problem)));
  }
}

/** A repository's library serves only the personas that name its examples, so its default and bindings never apply. */
function appliedConfig(
  { workspace }: PrefillStage,
  scope: ScopeName,
  library: Library,
): ProfileConfiguration {
  const config = readConfig(library);
  if (scope === "personal" || (config.defaultProfileId === null && config.bindings.length === 0))
    return config;
  workspace.report.add([
    warning("prefill-library-hidden", {
      file: childPath(library.path, CONFIG_FILE),
      message: "the default and the bindings of a repository's library are not used",
      hint: 'name the example in a persona, with "prefill:" in its front matter',
    }),
  ]);
  return { defaultProfileId: null, bindings: [] };
}

async function libraryProblems(
  stage: PrefillStage,
  scope: ScopeName,
  named: readonly Selector[],
): Promise<Problem[]> {
  const library = openScopeLibrary(stage, scope);
  const config = orFault(() => appliedConfig(stage, scope, library));
  const { profiles, faults } = await readCatalog(library, stage.workspace.pacer);
  const ids = new Set(profiles.map(({ id }) => id));

  const place = { file: childPath(library.path, CONFIG_FILE) };
  const configured: Selector[] =
    config instanceof ExampleFault
      ? []
      : [
          { name: config.defaultProfileId, source: "the library's default", place },
          ...config.bindings.map(({ id, profileId }) => ({
            name: profileId,
            source: `the binding ${id}`,
            place,
          })),
        ];
  const dangling = [...configured, ...named].flatMap(({ name, source, place: where }) => {
    if (typeof name !== "string" || ids.has(name)) return [];
    const hint = didYouMean(name, ids) ?? LIST_HINT;
    return { ...where, message: `${source} names an example that the ${scope} library does not have`, hint };
  });
  return [
    ...[config, ...faults].flatMap((fault) => (fault instanceof ExampleFault ? fault.problem : [])),
    ...dangling,
  ];
}
