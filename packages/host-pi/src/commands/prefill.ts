import { exampleIn } from "@po-profiles/prefill-library";
import { previewExample, runPrefillMenu } from "@po-profiles/profile-authoring";
import { didYouMean, escapeLine, failure } from "@po-profiles/profile-diagnostics";
import type { ExampleLibrary, ProfileSnapshot } from "@po-profiles/profile-runtime";
import { hasBegun } from "../conversation.ts";
import { isUndecided, keepExample, keptExample, nextExample, openLibrary } from "../examples.ts";
import type { LiveSession } from "../live-session.ts";
import { menuDialogs } from "./menu-dialogs.ts";
import { prefillStatus } from "./prefill-status.ts";
import type { Command } from "./register-commands.ts";

interface Action {
  readonly description: string;
  readonly takesId?: true;
  /** Gives what to tell the user. */
  readonly run: (live: LiveSession, id: string | undefined) => Promise<string | undefined>;
}

const ACTIONS = new Map<string, Action>([
  ["list", { description: "List the examples", run: list }],
  ["use", { description: "Open new conversations with an example", takesId: true, run: use }],
  ["off", { description: "Send no example", run: switchOff }],
  ["status", { description: "Say which example is sent, and why", run: prefillStatus }],
  ["preview", { description: "Show an example's text", takesId: true, run: preview }],
  ["reload", { description: "Read the library again, and report its problems", run: reload }],
]);

const USAGE = "/prefill list, use [id], off, status, preview [id] or reload; alone, it opens the menu";

export const prefillCommand: Command = {
  async run(live, argument) {
    if (argument === "") return openMenu(live);
    const [name = "", ...ids] = argument.split(/\s+/);
    const action = ACTIONS.get(name);
    if (!action || ids.length > (action.takesId ? 1 : 0)) {
      const hint = (action ? undefined : didYouMean(name, ACTIONS.keys())) ?? USAGE;
      throw failure("invalid-option", { message: `/prefill does not take "${argument}"`, hint });
    }
    const answer = await action.run(live, ids[0]);
    if (answer !== undefined) live.messenger.say(answer);
  },

  async offer(live, typed) {
    const [name = "", rest] = typed.split(" ");
    if (rest === undefined)
      return [...ACTIONS].map(([value, { description }]) => ({ value, label: value, description }));
    if (!ACTIONS.get(name)?.takesId) return [];
    const { libraries } = await openLibrary(live).runtime.listExamples();
    return examplesOf(libraries, name === "use").map((example) => ({
      value: `${name} ${example.id}`,
      label: example.id,
      description: escapeLine(example.name),
    }));
  },
};

async function openMenu(live: LiveSession): Promise<void> {
  const { prefillRoot, diagnostics } = openLibrary(live);
  if (!live.context.hasUI)
    throw failure("host-unsupported", { message: "the menu needs dialogs", hint: USAGE });
  if (prefillRoot === null)
    throw failure("prefill-failed", {
      message: "there is no home folder to keep examples in",
      hint: "set HOME",
    });
  live.messenger.warn(diagnostics);
  await runPrefillMenu(prefillRoot, menuDialogs(live));
}

async function readLibraries(live: LiveSession): Promise<readonly ExampleLibrary[]> {
  const library = openLibrary(live);
  const { libraries, diagnostics } = await library.runtime.listExamples();
  live.messenger.warn([...library.diagnostics, ...diagnostics], { again: true });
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
  const options = examples.map((example) => ({ value: example.id, label: describe(example) }));
  return menuDialogs(live).select("Open new conversations with", options);
}

function switchOff(live: LiveSession): Promise<string> {
  live.exampleChoice = { kind: "off" };
  if (hasBegun(live.branch)) keepExample(live, null);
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
