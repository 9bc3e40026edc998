import { holdModels } from "@po-profiles/fallback-precedence";
import { holdExamples } from "@po-profiles/prefill-library";
import { CATALOG_FILE, openPlaces } from "@po-profiles/profile-config";
import { Pacer } from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, ProfileError, Report } from "@po-profiles/profile-diagnostics";
import { holdPersonas, labelled, loadedSource, type Source } from "@po-profiles/profile-discovery";
import { assertArgument } from "@po-profiles/profile-formats";
import { LastGood, type Load, reloading } from "@po-profiles/profile-watch";
import { isSnapshotOptionSet } from "../generated/snapshot-options.js";
import { type Caller, callerOver, freshCaller, openSources, type Sources } from "./call.ts";
import { type RuntimeOptions, throughWatch } from "./options.ts";
import { type PromptMethods, promptMethods } from "./prompt-methods.ts";
import { type ReadingMethods, readingMethods } from "./reading-methods.ts";
import { rememberAnswers } from "./remember-answers.ts";
import type { Resolution, ResolveRequest } from "./resolution.ts";

export interface SnapshotEvent {
  /** Null where all was read. Otherwise it names each file that keeps its last good value, or why the reload failed. */
  readonly error: ProfileError | null;
}

export interface SnapshotOptions {
  /** Reloads whenever the files that it read have changed and settled. It keeps the process alive until `close`. */
  readonly watch?: boolean | undefined;
  /** Called after each reload. */
  readonly onChange?: ((event: SnapshotEvent) => void) | undefined;
}

/** Everything, read once. It answers as the runtime does, with no file access. */
export interface Snapshot extends ReadingMethods, PromptMethods, AsyncDisposable {
  /** Reads everything again, `{ names, load }` sources included. If it rejects, the answers stay as they were. */
  refresh(): Promise<void>;
  /** Stops watching. It goes on answering from what it has. */
  close(): Promise<void>;
}

/** The sources of one load, with all of their files read. */
interface Held {
  readonly sources: Sources;
  readonly lastGood: LastGood;
  /** The application's `{ names, load }` sources of personas, by their labels. */
  readonly loaders: ReadonlyMap<string, Source>;
  readonly problems: readonly Diagnostic[];
  readonly run: Caller;
  readonly resolve: (request?: ResolveRequest) => Promise<Resolution>;
}

export async function takeSnapshot(options: RuntimeOptions, given: SnapshotOptions): Promise<Snapshot> {
  assertArgument(isSnapshotOptionSet, given, "the snapshot's options object");
  const { watch = false, onChange } = given;
  const { current, refresh, close } = await reloading<Held>(
    { watch, fs: options.fs },
    (load) => holdSound(options, load),
    ({ problems: [first, ...rest] }, error) =>
      onChange?.({ error: error ?? (first ? new ProfileError([first, ...rest]) : null) }),
  );
  const run: Caller = async (request, work, report) => current().run(request, work, report);
  const reading = readingMethods(run);
  const resolve = (request?: ResolveRequest): Promise<Resolution> => {
    try {
      return current().resolve(request);
    } catch (thrown) {
      return Promise.reject(asProfileError(thrown));
    }
  };
  return {
    ...reading,
    ...promptMethods(options, run),
    resolve: resolve as ReadingMethods["resolve"],
    check: async (request) => Object.freeze([...current().lastGood.stale, ...(await reading.check(request))]),
    readPrompt: promptMethods(options, freshCaller(options)).readPrompt,
    refresh,
    close: async () => close(),
    [Symbol.asyncDispose]: async () => close(),
  };
}

/** A bad root or entry fails every call. Where an edit of `profiles.yaml` brought one in, the earlier file stays in use. */
async function holdSound(options: RuntimeOptions, load: Load<Held>): Promise<Held> {
  const errorIn = async ({ sources }: Held): Promise<Diagnostic | undefined> =>
    (await sources.personas("use")).diagnostics.find(({ severity }) => severity === "error");
  const held = await hold(options, load);
  const cause = load.earlier && (await errorIn(held));
  if (!cause) return held;
  const withEarlier = await hold(options, load, (key) => (key.endsWith(CATALOG_FILE) ? cause : undefined));
  return (await errorIn(withEarlier)) ? held : withEarlier;
}

async function hold(
  options: RuntimeOptions,
  { earlier, isRefresh, watched }: Load<Held>,
  isUnfit?: (key: string) => Diagnostic | undefined,
): Promise<Held> {
  const fetched = isRefresh ? undefined : earlier;
  const fetchedLabels = [
    ...(fetched?.loaders.keys() ?? []),
    ...(fetched?.sources.examples.flatMap(({ isFetched, path }) => (isFetched ? path : [])) ?? []),
  ];
  const lastGood = new LastGood(
    earlier?.lastGood,
    (key) => fetchedLabels.some((label) => key.startsWith(label)),
    isUnfit,
  );
  const reading = watched ? throughWatch(options, watched) : options;
  const opened = openPlaces(reading, undefined, lastGood.keep);
  const places = { ...opened, env: { ...opened.env } };

  const failed = new Report();
  const loaders = new Map(fetched?.loaders);
  for (const [given, label] of labelled(options))
    if ("load" in given && !loaders.has(label))
      loaders.set(label, await loadedSource(places, given, label).hold(failed));
  const sources = openSources(reading, places, { personas: loaders, examples: fetched?.sources.examples });
  await new Report().tolerate(sources.approvals.load);
  const names = await holdPersonas(sources.personas, places.pacer);
  await holdModels(sources.layers);
  await holdExamples(sources.examples, places.pacer);
  lastGood.finish();

  const answers = rememberAnswers(
    callerOver((signal) => ({ ...sources, places: { ...places, pacer: new Pacer(signal) } })),
  );
  // The first request for a persona then waits no longer than any other.
  await places.pacer.eachAsync(names, (profile) => answers.resolve({ profile }).catch(asProfileError));
  return { sources, lastGood, loaders, problems: [...lastGood.stale, ...failed.diagnostics], ...answers };
}
