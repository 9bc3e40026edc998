import { escapeLine } from "@po-profiles/profile-runtime/adapter";

const AFTER_MS = 1000;
const REDRAW_MS = 50;
const CLEAR_LINE = "\r\x1b[K";

let timer: ReturnType<typeof setInterval> | undefined;
let isShown = false;
let drawnAt = 0;

/** Shows on a terminal that work which has run past a second is still going. */
export async function withProgress<T>(label: string, work: Promise<T>): Promise<T> {
  const started = Date.now();
  timer = setInterval(() => {
    const elapsed = Date.now() - started;
    if (elapsed < AFTER_MS || !process.stderr.isTTY || process.env["TERM"] === "dumb") return;
    isShown = true;
    process.stderr.write(`${CLEAR_LINE}${label}… ${(elapsed / 1000).toFixed(1)} s`);
  }, 100);
  return work.finally(stopProgress);
}

/** Shows on a terminal what long work is doing. It draws only when told, so that ssh can ask for a passphrase. */
export function showProgress(doing: string): void {
  if (!process.stderr.isTTY || process.env["TERM"] === "dumb" || Date.now() - drawnAt < REDRAW_MS) return;
  [isShown, drawnAt] = [true, Date.now()];
  process.stderr.write(`${CLEAR_LINE}${escapeLine(doing).slice(0, (process.stderr.columns || 80) - 3)}… `);
}

export function stopProgress(): void {
  clearInterval(timer);
  if (isShown) process.stderr.write(CLEAR_LINE);
  isShown = false;
}
