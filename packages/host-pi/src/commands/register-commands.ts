import type { Gate } from "../gate.ts";
import type { LiveSession } from "../live-session.ts";
import type { PiApi, PiCommandContext, PiCompletion, PiContext } from "../pi-api.ts";

interface Command {
  run(live: LiveSession, argument: string, context: PiCommandContext): Promise<void>;
  /** The whole arguments that could be meant by what is typed after the command. */
  offer(live: LiveSession, typed: string): Promise<PiCompletion[]>;
}

// Each is loaded when it is first used, so that Pi's start does not wait for it.
const COMMANDS: readonly { name: string; description: string; load: () => Promise<Command> }[] = [
  { name: "profile", description: "Switch the persona", load: () => import("./profile.ts") },
  {
    name: "prefill",
    description: "Choose, preview or edit the example that opens new conversations",
    load: () => import("./prefill.ts"),
  },
];

export function registerCommands(
  pi: PiApi,
  gateOf: (context: PiContext) => Gate,
  currentSession: () => LiveSession | undefined,
): void {
  for (const { name, description, load } of COMMANDS) {
    pi.registerCommand(name, {
      description,
      handler: (argument, context) =>
        gateOf(context).runCommand(async (live) => (await load()).run(live, argument.trim(), context)),
      async getArgumentCompletions(typed) {
        const live = currentSession();
        // Broken files offer nothing here. Running the command says what is wrong with them.
        return live ? (await load()).offer(live, typed).catch(() => []) : [];
      },
    });
  }
}
