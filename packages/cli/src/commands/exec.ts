import { warning } from "@po-profiles/profile-diagnostics";
import { requestOf, type SelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { runChild } from "@po-profiles/agent-launcher/launch";
import { withSession } from "../launch/with-session.ts";
import { printDiagnostics } from "../terminal/print.ts";

export async function exec(program: string, args: readonly string[], flags: SelectionFlags): Promise<void> {
  if (flags.modelProfile !== undefined || typeof flags.prefill === "string") {
    printDiagnostics([
      warning("host-unsupported", {
        message: "exec passes on no model profile and no example",
        hint: "give the flag to the command that uses them",
      }),
    ]);
  }
  const request = { profile: requestOf(flags).profile, modelProfile: null };
  await withSession(openHost(flags).runtime, request, ({ env }) => runChild({ program, args, env }));
}
