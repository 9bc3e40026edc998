import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import { givenThinkingLevel } from "../command-line.ts";
import { type LiveSession, titleOf } from "../live-session.ts";
import { planModel } from "../model/plan-model.ts";
import type { PiCommandContext, PiCompletion } from "../pi-api.ts";
import { menuDialogs } from "./menu-dialogs.ts";

const NONE = "--none";
const VOICE_TOKEN = "--voice-switch-token=";

export async function run(live: LiveSession, argument: string, context: PiCommandContext): Promise<void> {
  const choice = argument || (await pickPersona(live));
  if (choice === undefined) return;
  if (!context.isIdle()) live.messenger.say("The persona switches once Pi has finished.");
  while (!context.isIdle()) await context.waitForIdle();

  const isSpoken = choice.startsWith(VOICE_TOKEN);
  const named = isSpoken ? live.session.voice.claim(choice.slice(VOICE_TOKEN.length)) : choice;
  const resolve = () => live.runtime.resolve(live.request(named === NONE ? null : named));
  // A persona that cannot run is refused before anything changes. Nobody may be there to approve a spoken switch.
  const next = await (isSpoken ? resolve() : live.approving(resolve));
  if (!next) return live.messenger.say("Nothing is approved, so the persona stays as it is.", "warning");
  if (next.model) await planModel(next.model, context.modelRegistry, givenThinkingLevel());

  // Only the next load announces this session, so its secret provider starts once.
  await live.open(next.persona?.selector ?? null);
  // Other extensions read the environment again.
  await context.reload();
  // Pi declines to reload while it compacts.
  if (!live.hasEnded) await live.ready();
}

export async function offer({ runtime }: LiveSession, typed: string): Promise<PiCompletion[]> {
  const names = (await runtime.listNames()).filter((name) => escapeLine(name) === name);
  return [
    ...names.map((value) => ({ value, label: value })),
    { value: NONE, label: NONE, description: "No persona" },
  ].filter(({ value }) => value.startsWith(typed));
}

async function pickPersona(live: LiveSession): Promise<string | undefined> {
  const { personas, diagnostics } = await live.runtime.list();
  live.messenger.warn(diagnostics);
  if (personas.length === 0 && live.isOpen && !live.persona) {
    live.messenger.say('There are no personas. "po-profiles init" sets one up.');
    return undefined;
  }
  const current = live.isOpen ? (live.persona?.selector ?? NONE) : undefined;
  const options = [
    ...personas.map((persona) => ({ value: persona.selector, label: titleOf(persona) })),
    { value: NONE, label: "No persona" },
  ].map(({ value, label }) => ({ value, label: value === current ? `${label} [current]` : label }));
  if (live.context.hasUI) return menuDialogs(live).select("Switch the persona", options);
  live.messenger.say(options.map(({ label }) => label).join("\n"));
  return undefined;
}
