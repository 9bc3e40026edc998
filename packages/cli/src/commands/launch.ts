import { fileURLToPath } from "node:url";
import { AGENT_NAMES, type AgentName } from "@po-profiles/agent-launcher";
import { failure } from "@po-profiles/profile-runtime/adapter";
import { Argument, type Command, Option } from "commander";
import { type JsonFlags, requestOf, type SelectionFlags, withSelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics } from "../terminal/print.ts";
import { runInSession } from "./exec.ts";

interface LaunchFlags extends Omit<SelectionFlags, "modelProfile">, JsonFlags {
  /** False is `--no-model-profile`. */
  readonly modelProfile?: string | false;
  readonly allTools?: boolean;
  readonly dryRun?: boolean;
}

export function defineLaunch(program: Command): void {
  withSelectionFlags(program.command("launch"))
    .description("start a coding agent as a persona")
    .usage("<agent> [persona] [options] [-- args...]")
    .addArgument(new Argument("<agent>", "the agent's command").choices(AGENT_NAMES))
    .argument("[persona]", "the persona, in place of PO_PROFILE and the default")
    .argument("[args...]", "the agent's own arguments, after --")
    .option("--no-model-profile", "run on the agent's own model")
    .option("--all-tools", "leave out the persona's tool limits")
    .option("--dry-run", "print the plan, and start nothing")
    .addOption(new Option("--json", "print the plan as JSON, and start nothing").implies({ dryRun: true }))
    .option("--show-values", "show the plan's env values, which are hidden otherwise")
    .showHelpAfterError("(the agent's own arguments go after --)")
    .action((agent: AgentName, _persona, _args, flags: LaunchFlags, command: Command) => {
      // The parser drops the `--`, so the words after it are counted in what the program was given.
      const words = command.args.slice(1);
      const end = program.args.indexOf("--");
      const ours = end === -1 ? words.length : Math.max(0, words.length - (program.args.length - end - 1));
      return launch(agent, words.slice(0, ours), words.slice(ours), flags);
    });
}

async function launch(
  agent: AgentName,
  names: readonly string[],
  args: readonly string[],
  flags: LaunchFlags,
): Promise<void> {
  if (names.length > 1) {
    throw failure("invalid-option", {
      message: "launch takes one persona",
      hint: "the agent's own arguments go after --",
    });
  }
  const [{ openLaunch, planLaunch, runChild, withFiles }, { printPlan, printStart }] = await Promise.all([
    import("@po-profiles/agent-launcher/launch"),
    import("../terminal/render-plan.ts"),
  ]);
  const opened = await openLaunch(openHost(flags).runtime, {
    ...flags,
    agent,
    args,
    profile: requestOf({ profile: flags.profile }, names[0]).profile,
    modelProfile: flags.modelProfile === false ? null : flags.modelProfile,
    prefill: flags.prefill === false ? null : flags.prefill,
    piExtension,
  });

  await runInSession(opened.session, async () => {
    const plan = await planLaunch(opened);
    printDiagnostics(plan.notices);
    if (flags.dryRun) {
      printPlan(plan, flags);
      return 0;
    }
    printStart(plan);
    return withFiles(plan.files, () => runChild(plan.child), printDiagnostics);
  });
}

/** The command and the extension are two entries of one package. */
function piExtension(): string {
  try {
    return fileURLToPath(import.meta.resolve("po-profiles/pi"));
  } catch {
    throw failure("launch-failed", {
      message: "the Pi extension is not installed beside this command",
      hint: "install the whole package, po-profiles",
    });
  }
}
