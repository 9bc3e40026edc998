import os from "node:os";
import type { ProfileRuntime, ResolveRequest, Session } from "@po-profiles/profile-runtime";
import { refuseIntegration } from "@po-profiles/profile-session";
import { printDiagnostics } from "../terminal/print.ts";
import type { Ending } from "@po-profiles/agent-launcher/launch";

/** A shell stops a loop only for a command that a signal ended. Others would dump core, or mean something to Node. */
const REPEATED_SIGNALS: readonly NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGKILL", "SIGTERM"];

export const NO_EXAMPLE = { kind: "off" } as const;

/** Keeps a session open while a child runs, then ends this process as the child ended. No child takes an example. */
export async function withSession(
  runtime: ProfileRuntime,
  request: Pick<ResolveRequest, "profile" | "modelProfile">,
  run: (session: Session) => Promise<Ending | void>,
): Promise<void> {
  const session = await runtime.openSession({ ...request, prefill: NO_EXAMPLE });
  let ending: Ending | void;
  try {
    printDiagnostics(session.current.diagnostics);
    refuseIntegration(session.current.persona);
    ending = await run(session);
  } finally {
    await session.close();
  }
  if (typeof ending === "number") process.exitCode = ending;
  else if (ending) {
    process.exitCode = 128 + os.constants.signals[ending];
    if (REPEATED_SIGNALS.includes(ending)) process.kill(process.pid, ending);
  }
}
