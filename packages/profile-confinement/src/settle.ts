import { atTheEdge, Fault, type Report } from "@po-profiles/profile-diagnostics";

/** How long an editor's save may take. */
export const SETTLE_MS = 100;
const MIN_TRIES = 8;

/** Runs a read again while it meets a file that is changing, for as long as a save takes. */
export async function untilSettled<T>(read: () => T | Promise<T>): Promise<T> {
  let deadline: number | undefined;
  for (let tries = 1; ; tries += 1) {
    const isLast = deadline !== undefined && Date.now() > deadline && tries >= MIN_TRIES;
    try {
      return await read();
    } catch (thrown) {
      if (isLast || !(thrown instanceof Fault) || thrown.reason !== "changed") throw thrown;
    }
    deadline ??= Date.now() + SETTLE_MS;
    await new Promise((resume) => setTimeout(resume, Math.min(tries, 10)));
  }
}

/** Runs a whole call so. Whatever ends it becomes a `ProfileError`, followed by the warnings that came before. */
export async function settleCall<T>(report: Report, call: () => T | Promise<T>): Promise<T> {
  try {
    return await untilSettled(() => {
      report.restart();
      return call();
    });
  } catch (thrown) {
    throw atTheEdge(thrown).followedBy(report.diagnostics);
  }
}
