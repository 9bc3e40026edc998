import type { Allows, Resolution } from "@po-profiles/profile-runtime";
import { escapeLine, searcher } from "@po-profiles/profile-runtime/adapter";
import { givenThinkingLevel } from "../command-line.ts";
import { type LiveSession, titleOf } from "../live-session.ts";
import { planModel } from "../model/plan-model.ts";
import type { PiCommandContext, PiCompletion } from "../pi-api.ts";
import { pick, rowOf } from "./menu-dialogs.ts";

const NONE = "--none";
const VOICE_TOKEN = "--voice-switch-token=";

export async function run(live: LiveSession, argument: string, context: PiCommandContext): Promise<void> {
  const choice = argument || (await pickPersona(live));
  if (choice === undefined) return;
  if (!context.isIdle()) live.messenger.say("The persona switches once Pi has finished.");
  while (!context.isIdle()) await context.waitForIdle();

  const isSpoken = choice.startsWith(VOICE_TOKEN);
  const named = isSpoken ? live.session.voice.claim(choice.slice(VOICE_TOKEN.length)) : choice;
  const resolve = (): Promise<Resolution> =>
    live.runtime.resolve(live.request(named === NONE ? null : named));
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
  const none = NONE.startsWith(typed) ? [{ value: NONE, label: NONE, description: "No persona" }] : [];
  // Enter takes the first offer, so a whole name comes first, and nothing is offered that does not hold the text.
  const matches = searcher(names, (name) => [name])(typed).filter((name) => name.includes(typed));
  const ordered = matches.toSorted((a, b) => Number(b === typed) - Number(a === typed));
  return [...ordered.map((value) => ({ value, label: value })), ...none];
}

async function pickPersona(live: LiveSession): Promise<string | undefined> {
  const { personas, diagnostics } = await live.runtime.find();
  live.messenger.warn(diagnostics);
  if (personas.length === 0 && live.isOpen && !live.persona) {
    live.messenger.say('There are no personas. "po-profiles init" sets one up.');
    return undefined;
  }
  // The persona that runs is not among those found if another hides it.
  const { persona: running } = live;
  const isListed = !running || personas.some(({ selector }) => selector === running.selector);
  const options = [
    ...(isListed ? personas : [running, ...personas]).map((persona) => ({
      value: persona.selector,
      label: titleOf(persona),
      hint: escapeLine(persona.description?.replace(/\s+/g, " ").trim() ?? ""),
      note: `Tools: ${describeLimits(persona.allows)}`,
      isCurrent: persona.selector === running?.selector,
    })),
    { value: NONE, label: "No persona", isCurrent: live.isOpen && !running },
  ];
  if (live.context.hasUI) return pick(live.context, "Switch the persona", options);
  live.messenger.say(options.map(rowOf).join("\n"));
  return undefined;
}

function describeLimits(allows: Allows): string {
  const denied = Object.entries(allows).flatMap(([kind, isAllowed]) => (isAllowed ? [] : `no ${kind}`));
  return denied.join(", ") || "all";
}
