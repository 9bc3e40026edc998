import { isUntrusted, type ScopeName, type Selector } from "@po-profiles/profile-config";
import { childPath } from "@po-profiles/profile-confinement";
import { didYouMean, error, failure, Fault, HINTS, warning } from "@po-profiles/profile-diagnostics";
import { hintForAbsent, isForcedOff } from "./choose-example.ts";
import type { ProfileSnapshot } from "./example.ts";
import { CONFIG_FILE } from "./library.ts";
import { asPrefillFailure, type PrefillStage } from "./prefill-stage.ts";
import { NO_RULES, type ProfileConfiguration } from "./read-config.ts";
import type { ExampleSource } from "./source.ts";

/** One library or source, read in full. */
export interface ExampleLibrary extends ProfileConfiguration {
  readonly scope: ScopeName;
  /** Its folder, or `examples[0]` for an application's. */
  readonly path: string;
  readonly profiles: readonly ProfileSnapshot[];
}

/** The libraries that exist. An invalid example is left out with a warning; an unusable library is `prefill-failed`. */
export function listLibraries(stage: PrefillStage, only?: ScopeName): Promise<ExampleLibrary[]> {
  const { report, pacer } = stage.workspace;
  return asPrefillFailure(async () => {
    const libraries: ExampleLibrary[] = [];
    for (const source of stage.examples.filter(({ scope }) => scope === (only ?? scope))) {
      const rules = rulesThatApply(stage, source);
      if (!rules) continue;
      const profiles: ProfileSnapshot[] = [];
      for (const id of await source.ids()) {
        await pacer.pause();
        const content = (await source.find(id))?.content;
        if (content instanceof Fault) report.add([warning("prefill-failed", content)]);
        else if (content) profiles.push(content);
      }
      libraries.push({ scope: source.scope, path: source.path, profiles, ...rules });
    }
    return libraries;
  });
}

/** One valid example of these libraries, the first library's before the next's. Throws `prefill-failed`. */
export function exampleIn(libraries: readonly ExampleLibrary[], id: string): ProfileSnapshot {
  const examples = libraries.flatMap(({ profiles }) => profiles);
  const example = examples.find((other) => other.id === id);
  if (example) return example;
  const ids = examples.map((other) => other.id);
  const hint = didYouMean(id, ids) ?? HINTS.listExamples;
  throw failure("prefill-failed", { message: `no valid example has the id "${id}"`, hint });
}

/** Reports all that is wrong in any source, and each reference to an example that its scope does not have. */
export async function checkLibraries(stage: PrefillStage, references: readonly Selector[]): Promise<void> {
  const { report, env, pacer } = stage.workspace;
  const tolerate = <T>(step: () => T | Promise<T>): Promise<T | undefined> =>
    report.tolerate(() => asPrefillFailure(step));
  await tolerate(() => isForcedOff(env));

  const named = [...references];
  const known = new Set<`${ScopeName}:${string}`>();
  // A source that cannot be listed may have any id, so no reference into its scope is called wrong.
  const inDoubt = new Set<ScopeName>();
  for (const source of stage.examples) {
    named.push(...selectorsOf(source, (await tolerate(() => rulesThatApply(stage, source))) ?? NO_RULES));
    const ids = await tolerate(() => source.ids());
    if (!ids) inDoubt.add(source.scope);
    for (const id of ids ?? []) {
      await pacer.pause();
      const offer = await tolerate(() => source.find(id));
      if (offer?.content instanceof Fault) report.add([error("prefill-failed", offer.content)]);
      if (offer !== null) known.add(`${source.scope}:${id}`);
    }
  }
  for (const { name, source, place, scope = "personal" } of named) {
    if (typeof name !== "string" || inDoubt.has(scope) || known.has(`${scope}:${name}`)) continue;
    await pacer.pause();
    const among = stage.examples.filter((other) => other.scope === scope);
    const hint = (await hintForAbsent(name, among, report)) ?? HINTS.listExamples;
    const message = `${source} names an example that the ${scope} library does not have`;
    report.add([error("prefill-failed", { ...place, message, hint })]);
  }
}

/** A repository's library serves only the personas that name its examples, so its default and bindings never apply. */
function rulesThatApply({ workspace }: PrefillStage, source: ExampleSource): ProfileConfiguration | null {
  const config = source.open();
  const hasRules = config !== null && (config.defaultProfileId !== null || config.bindings.length > 0);
  if (!isUntrusted(source.scope) || !hasRules) return config;
  workspace.report.add([
    warning("prefill-library-hidden", {
      file: childPath(source.path, CONFIG_FILE),
      message: "the default and the bindings of a repository's library are not used",
      hint: 'name the example in a persona, with "prefill:" in its front matter',
    }),
  ]);
  return NO_RULES;
}

function selectorsOf(
  { scope, path }: ExampleSource,
  { defaultProfileId, bindings }: ProfileConfiguration,
): Selector[] {
  const place = { file: childPath(path, CONFIG_FILE) };
  return [
    { name: defaultProfileId, source: "the library's default", place, scope },
    ...bindings.map(({ id, profileId }) => ({ name: profileId, source: `the binding ${id}`, place, scope })),
  ];
}
