import { isMapping } from "@po-profiles/profile-runtime/adapter";
import { registerFlags } from "./command-line.ts";
import { registerCommands } from "./commands/register-commands.ts";
import { RunExample } from "./examples.ts";
import { Gate } from "./gate.ts";
import type { LiveSession } from "./live-session.ts";
import { dropVendorHeaders } from "./model/own-provider.ts";
import { isModelOf } from "./model/plan-model.ts";
import { withSampling } from "./model/sampling.ts";
import type { PiApi, PiContext, PromptOptions } from "./pi-api.ts";
import { prepare } from "./preparation.ts";
import { addPersona, addPersonaToReplacement } from "./system-prompt.ts";
import { isAllowed, limitPrompt, limitRequest } from "./tool-limits.ts";

export type { Session } from "@po-profiles/profile-runtime";
export { PROFILE_RUNTIME_EVENT } from "./live-session.ts";
export type { PiApi } from "./pi-api.ts";

type GateOf = (context: PiContext, isReload?: boolean) => Gate;

const ROLL_CALL = "po-profiles/roll-call";

/** The Pi extension. Pi calls it again after each reload, and for each conversation. */
export default async function poProfiles(pi: PiApi): Promise<void> {
  if (isSecondCopy(pi)) return;
  registerFlags(pi);
  const prepared = await prepare(pi);
  let gate: Gate | undefined;
  // An extension that starts before ours may send a prompt before our `session_start`.
  const gateOf: GateOf = (context, isReload = false) => (gate ??= new Gate(pi, context, prepared, isReload));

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
  shapeRuns(pi, gateOf);
  registerCommands(pi, gateOf, () => gate?.live);
}

/** The package may be installed and also be named by `-e`. The copy that loads first does the work. */
function isSecondCopy(pi: PiApi): boolean {
  const call = { isAnswered: false };
  pi.events.emit(ROLL_CALL, call);
  pi.events.on(ROLL_CALL, (later) => Object.assign(later as object, { isAnswered: true }));
  return call.isAnswered;
}

/** The hooks of a run, in the order in which Pi calls them. */
function shapeRuns(pi: PiApi, gateOf: GateOf): void {
  const example = new RunExample();
  let prompt: PromptOptions | undefined;

  pi.on("input", async ({ text, source }, context) => {
    if (await gateOf(context).admit((live) => example.find(live))) return undefined;
    if (context.mode === "tui" && source === "interactive") context.ui.setEditorText(text);
    return { action: "handled" };
  });
  pi.on("before_agent_start", async ({ systemPromptOptions }, context) => {
    const { opened, live } = gateOf(context);
    await opened;
    example.startRun();
    limitPrompt((prompt = systemPromptOptions), live.allows);
  });
  // Only now has every extension had its say about the prompt.
  pi.on("agent_start", (_event, context) => {
    const { persona } = gateOf(context).live;
    if (prompt && persona) addPersonaToReplacement(prompt, persona.text);
  });
  // Turns that no input started pass here too: those of a tool loop, and those that an extension triggers.
  pi.on("turn_start", async (_event, context) => {
    if (!(await gateOf(context).admit((live) => example.keep(live)))) context.abort();
  });
  pi.on("context", async ({ messages }, context) => {
    const { live } = gateOf(context);
    if (live.isOpen) messages.unshift(...(await example.messages(live)));
  });
  pi.on("context_with_system", ({ messages }, context) => {
    const { persona, allows } = gateOf(context).live;
    limitRequest(messages, allows);
    if (persona) addPersona(messages, persona.text);
  });
  pi.on("before_provider_headers", ({ headers }, context) => dropVendorHeaders(context, headers));
  pi.on("before_provider_request", ({ payload }, context) => sample(gateOf(context).live, payload));
  // A model can call a tool that it was not offered, and so can a script of Pi's codemode.
  pi.on("tool_call", ({ toolName }, context) => {
    const { isOpen, allows } = gateOf(context).live;
    if (isOpen && isAllowed(toolName, allows)) return undefined;
    return { block: true, reason: `The persona's tool limits do not allow ${toolName}.` };
  });
}

/** Sampling goes with the model profile's own model, and not with one that the user picked instead. */
function sample(live: LiveSession, payload: unknown): unknown {
  const profile = live.isOpen ? live.session.current.model : null;
  const { model } = live.context;
  if (!profile || !model || !isModelOf(profile, model) || !isMapping(payload)) return undefined;
  const sampled = withSampling(payload, profile, model.api);
  live.messenger.warn(sampled.diagnostics);
  return sampled.payload;
}
