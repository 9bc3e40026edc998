import { escapeLine } from "@po-profiles/profile-diagnostics";
import type { Resolution } from "@po-profiles/profile-runtime";
import { givenThinkingLevel } from "../flags.ts";
import type { LiveSession } from "../live-session.ts";
import { planModel } from "../model/plan-model.ts";
import { menuDialogs } from "./menu-dialogs.ts";
import type { Command } from "./register-commands.ts";

const NONE = "--none";
const VOICE_TOKEN = "--voice-switch-token=";

export const profileCommand: Command = {
  async run(live, argument, context) {
    const choice = argument || (await pickPersona(live));
    if (choice === undefined) return;
    if (!context.isIdle()) live.messenger.say("The persona switches once Pi has finished.");
    while (!context.isIdle()) await context.waitForIdle();

    if (choice.startsWith(VOICE_TOKEN)) await redeem(live, choice.slice(VOICE_TOKEN.length));
    else if (!(await switchTo(live, choice === NONE ? null : choice)))
      return live.messenger.say("Nothing is approved, so the persona stays as it is.", "warning");
    // Other extensions read the environment again, and our next load takes up the model and the status.
    await context.reload();
  },

  async offer({ runtime }) {
    const names = (await runtime.listNames()).filter((name) => escapeLine(name) === name);
    return [
      ...names.map((value) => ({ value, label: value })),
      { value: NONE, label: NONE, description: "No persona" },
    ];
  },
};

async function pickPersona(live: LiveSession): Promise<string | undefined> {
  const { personas, diagnostics } = await live.runtime.list();
  live.messenger.warn(diagnostics);
  if (personas.length === 0 && live.isOpen && !live.session.current.persona) {
    live.messenger.say('There are no personas. "po-profiles init" sets one up.');
    return undefined;
  }
  const current = live.isOpen ? (live.session.current.persona?.name ?? NONE) : undefined;
  const options = [
    ...personas.map(({ name, displayName, description }) => ({
      value: name,
      label: `${name}${displayName === name ? "" : ` (${displayName})`}${description ? `: ${description}` : ""}`,
    })),
    { value: NONE, label: "No persona" },
  ].map(({ value, label }) => ({
    value,
    label: escapeLine(value === current ? `${label} [current]` : label),
  }));
  if (live.context.hasUI) return menuDialogs(live).select("Switch the persona", options);
  live.messenger.say(options.map(({ label }) => label).join("\n"));
  return undefined;
}

/** False if the user declined an approval. A persona that cannot run is refused before anything changes. */
async function switchTo(live: LiveSession, name: string | null): Promise<boolean> {
  const next = await live.approving(() => live.runtime.resolve(live.request(name)));
  if (!next) return false;
  assertRunnable(live, next);
  await (live.isOpen ? live.session.switchTo(name) : live.open(name));
  return true;
}

/** The token hides the name, so this persona can be checked only after the switch, which is then undone. */
async function redeem(live: LiveSession, token: string): Promise<void> {
  const { session } = live;
  const previous = session.current.persona?.name ?? null;
  const next = await session.voice.redeem(token);
  try {
    assertRunnable(live, next);
  } catch (thrown) {
    await session.switchTo(previous);
    throw thrown;
  }
}

function assertRunnable({ context }: LiveSession, { model }: Resolution): void {
  if (model) planModel(model, context.modelRegistry, givenThinkingLevel());
}
