import { isMapping } from "@po-profiles/profile-formats";
import { registerCommands } from "./commands/register-commands.ts";
import { exampleMessages } from "./examples.ts";
import { registerFlags } from "./flags.ts";
import { Gate } from "./gate.ts";
import type { LiveSession } from "./live-session.ts";
import { isModelOf } from "./model/plan-model.ts";
import { withSampling } from "./model/sampling.ts";
import { OpeningExample } from "./opening-example.ts";
import type { PiApi, PiContext } from "./pi-api.ts";
import { personaText, promptWith } from "./system-prompt.ts";

export type { Session } from "@po-profiles/profile-runtime";
export { PROFILE_RUNTIME_EVENT } from "./live-session.ts";
export type { PiApi } from "./pi-api.ts";

/** The Pi extension. Pi calls it again after each reload, and for each conversation. */
export default function poProfiles(pi: PiApi): void {
  const opening = new OpeningExample();
  let gate: Gate | undefined;
  // An extension that starts before ours may send a prompt before our `session_start`.
  const gateOf = (context: PiContext, isReload = false): Gate => (gate ??= new Gate(pi, context, isReload));

  registerFlags(pi);
  registerCommands(pi, gateOf, () => gate?.live);

  pi.on("session_start", async ({ reason }, context) => {
    await gateOf(context, reason === "reload").whileOpening();
  });
  pi.on("resources_discover", async (_event, context) => {
    await gateOf(context).finishStart();
  });
  pi.on("session_tree", async (_event, context) => {
    await gateOf(context).followBranch();
  });
  pi.on("session_shutdown", ({ reason }) => gate?.live.end(reason));

  pi.on("input", async ({ text, source }, context) => {
    if (await gateOf(context).admit((live) => opening.find(live))) return undefined;
    if (context.mode === "tui" && source === "interactive") context.ui.setEditorText(text);
    return { action: "handled" };
  });
  // Turns that no input started pass here too: those of a tool loop, and those that an extension triggers.
  pi.on("turn_start", async (_event, context) => {
    if (!(await gateOf(context).admit((live) => opening.keep(live)))) context.abort();
  });

  pi.on("before_agent_start", async (event, context) => {
    const current = gateOf(context);
    await current.opened;
    if (!current.live.isOpen) return undefined;
    const systemPrompt = promptWith(event, personaText(current.live.session), current.launched);
    return systemPrompt === event.systemPrompt ? undefined : { systemPrompt };
  });
  pi.on("context", async ({ messages }, context) => {
    const { live } = gateOf(context);
    if (live.isOpen) messages.unshift(...(await exampleMessages(live)));
  });
  pi.on("before_provider_request", ({ payload }, context) => sample(gateOf(context).live, payload));
}

/** Sampling goes with the profile's own model, and not with one that the user picked instead. */
function sample(live: LiveSession, payload: unknown): unknown {
  const profile = live.isOpen ? live.session.current.model : null;
  const { model } = live.context;
  if (!profile || !model || !isModelOf(profile, model) || !isMapping(payload)) return undefined;
  const sampled = withSampling(payload, profile, model.api);
  live.messenger.warn(sampled.diagnostics);
  return sampled.payload;
}
