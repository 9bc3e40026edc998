import { holdModels } from "@po-profiles/fallback-precedence";
import { exampleSources, holdExamples } from "@po-profiles/prefill-library";
import { CATALOG_FILE, openPlaces } from "@po-profiles/profile-config";
import { Pacer } from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, Report } from "@po-profiles/profile-diagnostics";
import { holdPersonas, labelled, loadedSource, type Source } from "@po-profiles/profile-discovery";
import { LastGood, type Load } from "@po-profiles/profile-watch";
import { callerOver, openSources, type Sources } from "./call.ts";
import { type RuntimeOptions, throughWatch } from "./options.ts";
import { type Answers, rememberAnswers } from "./remember-answers.ts";

/** All that the application's `{ names, load }` sources gave at one time. */
interface Fetched {
  readonly personas: ReadonlyMap<string, Source>;
  readonly examples: Sources["examples"];
  readonly lastGood: LastGood;
}

/** The sources of one load, with all of their files read. */
export interface Held extends Answers {
  readonly sources: Sources;
  readonly lastGood: LastGood;
  /** Why each thing that keeps its last good value does so. */
  readonly stale: readonly Diagnostic[];
  /** The personas that cannot be resolved. */
  readonly failing: ReadonlySet<string>;
  /** `stale`, and why the personas fail that did not before. */
  readonly problems: readonly Diagnostic[];
}

export async function fetchLoaders(
  options: RuntimeOptions,
  earlier: Fetched | undefined,
  signal: AbortSignal | undefined,
): Promise<Fetched> {
  const lastGood = new LastGood(earlier?.lastGood);
  const places = openPlaces({ ...options, home: null, repoRoot: null }, signal, lastGood.keep);
  const personas = new Map<string, Source>();
  for (const [given, label] of labelled(options))
    if ("load" in given) personas.set(label, await loadedSource(places, given, label).hold());
  const examples = exampleSources(places, options).filter(({ isFetched }) => isFetched);
  await holdExamples(examples, places.pacer);
  await places.pacer.pause();
  lastGood.finish();
  return { personas, examples, lastGood };
}

/** A bad root or entry fails every call. Where an edit of `profiles.yaml` brought one in, the earlier file stays in use. */
export async function holdSound(options: RuntimeOptions, fetched: Fetched, load: Load<Held>): Promise<Held> {
  const errorIn = async ({ sources }: Held): Promise<Diagnostic | undefined> =>
    (await sources.personas("use")).diagnostics.find(({ severity }) => severity === "error");
  const held = await hold(options, fetched, load);
  const cause = load.earlier && (await errorIn(held));
  if (!cause) return held;
  const withEarlier = await hold(options, fetched, load, (key) =>
    key.endsWith(CATALOG_FILE) ? cause : undefined,
  );
  return (await errorIn(withEarlier)) ? held : withEarlier;
}

async function hold(
  options: RuntimeOptions,
  fetched: Fetched,
  { earlier, watched }: Load<Held>,
  isUnfit?: (key: string) => Diagnostic | undefined,
): Promise<Held> {
  const lastGood = new LastGood(earlier?.lastGood, isUnfit);
  const reading = watched ? throughWatch(options, watched) : options;
  const opened = openPlaces(reading, undefined, lastGood.keep);
  const places = { ...opened, env: { ...opened.env } };

  const sources = openSources(reading, places, fetched);
  await new Report().tolerate(sources.approvals.load);
  const names = await holdPersonas(sources.personas, places.pacer);
  await holdModels(sources.layers);
  await holdExamples(sources.examples, places.pacer);
  lastGood.finish();

  const answers = rememberAnswers(
    callerOver((signal) => ({ ...sources, places: { ...places, pacer: new Pacer(signal) } })),
  );
  const stale = [...lastGood.stale, ...fetched.lastGood.stale];
  const [failing, problems] = [new Set<string>(), new Report()];
  problems.add(stale);
  // The first request for a persona then waits no longer than any other.
  await places.pacer.eachAsync(names, (profile) =>
    answers.resolve({ profile }).catch((thrown: unknown) => {
      const { code, diagnostics } = asProfileError(thrown);
      // Some of the names are plain folders.
      if (code === "profile-not-found") return;
      failing.add(profile);
      if (!earlier?.failing.has(profile))
        problems.add(diagnostics.filter(({ severity }) => severity === "error"));
    }),
  );
  return { sources, lastGood, stale, failing, problems: problems.diagnostics, ...answers };
}
