import {
  exampleOptions,
  openExampleLibrary,
  previewExample,
  runPrefillMenu,
} from "@po-profiles/profile-authoring";
import type { ExampleLibrary, PrefillResolution, ProfileSnapshot } from "@po-profiles/profile-runtime";
import {
  asProfileError,
  didYouMean,
  escapeLine,
  exampleIn,
  failure,
} from "@po-profiles/profile-runtime/adapter";
import { recordedExample } from "../conversation.ts";
import { exampleToSend, isUndecided, type KeptExample, keptExample, nextExample } from "../examples.ts";
import type { LiveSession } from "../live-session.ts";
import type { PiCompletion } from "../pi-api.ts";
import { menuDialogs, pick } from "./menu-dialogs.ts";

interface Action {
  readonly description: string;
  readonly takesId?: true;
  /** Gives what to tell the user. */
  readonly run: (live: LiveSession, id: string | undefined) => Promise<string | undefined>;
}

const ACTIONS = new Map<string, Action>([
  ["list", { description: "List the examples", run: list }],
  ["use", { description: "Open new conversations with an example", takesId: true, run: use }],
  ["off", { description: "Open new conversations with no example", run: switchOff }],
  ["status", { description: "Say which example is sent, and why", run: prefillStatus }],
  ["preview", { description: "Show an example's text", takesId: true, run: preview }],
  ["reload", { description: "Read the library again, and report its problems", run: reload }],
]);

const USAGE = "/prefill list, use [id], off, status, preview [id] or reload; alone, it opens the menu";

const SOURCES = {
  choice: "your choice",
  persona: "the persona's",
  binding: "bound to this model",
  default: "the library's default",
} as const;

export async function run(live: LiveSession, argument: string): Promise<void> {
  if (argument === "") return openMenu(live);
  const [name = "", ...ids] = argument.split(/\s+/);
  const action = ACTIONS.get(name);
  if (!action || ids.length > (action.takesId ? 1 : 0)) {
    const hint = (action ? undefined : didYouMean(name, ACTIONS.keys())) ?? USAGE;
    throw failure("invalid-option", { message: `/prefill does not take "${argument}"`, hint });
  }
  const answer = await action.run(live, ids[0]);
  if (answer !== undefined) live.messenger.say(answer);
}

export async function offer(live: LiveSession, typed: string): Promise<PiCompletion[]> {
  const [name = "", rest] = typed.split(" ");
  if (rest === undefined) {
    const actions = [...ACTIONS].filter(([value]) => value.startsWith(name));
    return actions.map(([value, { description }]) => ({ value, label: value, description }));
  }
  if (!ACTIONS.get(name)?.takesId) return [];
  const { libraries } = await live.runtime.listExamples();
  return examplesOf(libraries, name === "use")
    .filter(({ id }) => id.startsWith(rest))
    .map(({ id, name: title }) => ({ value: `${name} ${id}`, label: id, description: escapeLine(title) }));
}

async function openMenu(live: LiveSession): Promise<void> {
  const { prefillRoot, diagnostics } = live.workplace.library;
  if (!live.context.hasUI)
    throw failure("host-unsupported", { message: "the menu needs dialogs", hint: USAGE });
  if (prefillRoot === null)
    throw failure("prefill-failed", {
      message: "there is no home folder to keep examples in",
      hint: "set HOME",
    });
  live.messenger.warn(diagnostics);
  const { model, modelRegistry } = live.context;
  const others = modelRegistry
    .getAvailable()
    .filter(({ provider, id }) => provider !== model?.provider || id !== model.id);
  await runPrefillMenu(await openExampleLibrary({ prefillRoot, repoRoot: null }), {
    ...menuDialogs(live),
    models: model ? [model, ...others] : others,
    currentExample: recordedExample(live.branch)?.id ?? (await nextId(live)),
    async afterEdit(id) {
      if (!live.isOpen || id !== recordedExample(live.branch)?.id) return;
      if (await exampleToSend(live, { again: true }))
        live.messenger.say(`This conversation goes on with ${id}.`);
    },
  });
}

/** Undefined also where the library is broken, which the menu and the picker are there to mend. */
async function nextId(live: LiveSession): Promise<string | undefined> {
  const next = await nextExample(live).catch(() => undefined);
  return next?.status === "selected" ? next.profile.id : undefined;
}

async function readLibraries(live: LiveSession): Promise<readonly ExampleLibrary[]> {
  const { libraries, diagnostics } = await live.runtime.listExamples();
  live.messenger.warn([...live.workplace.library.diagnostics, ...diagnostics], { again: true });
  return libraries;
}

/** Only a persona can name an example of the repository. */
function examplesOf(libraries: readonly ExampleLibrary[], toChoose: boolean): ProfileSnapshot[] {
  return libraries.flatMap(({ scope, profiles }) => (toChoose && scope !== "personal" ? [] : profiles));
}

function describe({ id, name, description }: ProfileSnapshot): string {
  return escapeLine(`${id} (${name}): ${description}`);
}

async function list(live: LiveSession): Promise<string> {
  const lines = (await readLibraries(live)).flatMap(({ scope, path, profiles, defaultProfileId }) => [
    `${scope} library ${escapeLine(path)}`,
    ...profiles.map(
      (example) => `  ${describe(example)}${example.id === defaultProfileId ? " [default]" : ""}`,
    ),
  ]);
  return lines.join("\n") || "There are no examples. /prefill opens the menu, which creates one.";
}

async function use(live: LiveSession, id: string | undefined): Promise<string | undefined> {
  const profileId = id ?? (await pickExample(live));
  if (profileId === undefined) return undefined;
  await nextExample(live, { kind: "profile", profileId });
  live.exampleChoice = { kind: "profile", profileId };
  return prefillStatus(live);
}

async function pickExample(live: LiveSession): Promise<string | undefined> {
  const examples = live.context.hasUI ? examplesOf(await readLibraries(live), true) : [];
  if (examples.length === 0)
    throw failure("invalid-option", {
      message: "/prefill use needs an id",
      hint: "/prefill list shows them",
    });
  return pick(live.context, "Open new conversations with", exampleOptions(examples, await nextId(live)));
}

function switchOff(live: LiveSession): Promise<string> {
  live.exampleChoice = { kind: "off" };
  return prefillStatus(live);
}

async function preview(live: LiveSession, id: string | undefined): Promise<string> {
  if (id === undefined) {
    const example = await (isUndecided(live) ? nextExample(live) : keptExample(live));
    return "profile" in example
      ? previewExample(example.profile)
      : "This conversation has no example. /prefill preview ID shows any.";
  }
  return previewExample(exampleIn(await readLibraries(live), id));
}

async function reload(live: LiveSession): Promise<string> {
  const count = examplesOf(await readLibraries(live), false).length;
  return `Valid examples: ${count}.\n${await prefillStatus(live)}`;
}

/** Which example this conversation has, and which the next would get. A broken library is part of the answer. */
async function prefillStatus(live: LiveSession): Promise<string> {
  const next = await nextExample(live).then(describeNext, describeFailure);
  if (isUndecided(live)) return `Example for this and new conversations: ${next}`;
  const kept = await keptExample(live).then(describeKept, describeFailure);
  return `Example of this conversation: ${kept}\nExample for new conversations (/new): ${next}`;
}

function describeNext(example: PrefillResolution): string {
  if (example.status === "selected") return `${example.profile.id} (${SOURCES[example.source]})`;
  if (example.status === "none") return "none";
  return example.source === "environment" ? "off (PI_PREFILL_OFF)" : "off (your choice)";
}

function describeKept(example: KeptExample): string {
  if (example.status === "sent") return example.profile.id;
  if (example.status === "none") return "none";
  return `${example.id}, not sent (${example.status === "off" ? "PI_PREFILL_OFF" : "its files have changed"})`;
}

function describeFailure(thrown: unknown): string {
  return `unavailable: ${asProfileError(thrown).message}`;
}
