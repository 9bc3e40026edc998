import type { Ending } from "@po-profiles/agent-launcher/launch";
import type { Session } from "@po-profiles/profile-runtime";
import { warning } from "@po-profiles/profile-runtime/adapter";
import type { Command } from "commander";
import { requestOf, type SelectionFlags, withSelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { printDiagnostics } from "../terminal/print.ts";

export function defineExec(program: Command): void {
  const command = withSelectionFlags(program.command("exec"))
    .description("run a command with a persona's environment")
    .usage("[options] -- <command> [args...]")
    .argument("<command>", "the program, which is started with no shell")
    .argument("[args...]", "its arguments")
    .passThroughOptions()
    .action(exec);
  // A script may give every command the same selection, but only the persona's part of it matters here.
  for (const option of command.options)
    option.hideHelp(["modelProfile", "prefill"].includes(option.attributeName()));
}

async function exec(program: string, args: readonly string[], flags: SelectionFlags): Promise<void> {
  if (typeof flags.modelProfile === "string" || typeof flags.prefill === "string") {
    printDiagnostics([
      warning("host-unsupported", {
        message: "exec passes on no model profile and no example",
        hint: "give the flag to the command that uses them",
      }),
    ]);
  }
  const { runChild } = await import("@po-profiles/agent-launcher/launch");
  const request = {
    profile: requestOf(flags).profile,
    modelProfile: null,
    prefill: { kind: "off" },
  } as const;
  const session = await openHost(flags).runtime.openSession(request);
  await runInSession(session, () => runChild({ program, args, env: session.env }));
}

/** Keeps a session open while a child runs, then ends this process as the child ended. */
export async function runInSession(session: Session, run: () => Promise<Ending>): Promise<void> {
  let ending: Ending;
  const { endAs, refuseIntegration } = await import("@po-profiles/agent-launcher/launch");
  try {
    printDiagnostics(session.current.diagnostics);
    refuseIntegration(session.current.persona);
    ending = await run();
  } finally {
    await session.close();
  }
  endAs(ending);
}
