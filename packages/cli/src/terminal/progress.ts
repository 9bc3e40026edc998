const AFTER_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";

let timer: ReturnType<typeof setInterval> | undefined;
let isShown = false;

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

export function stopProgress(): void {
  clearInterval(timer);
  if (isShown) process.stderr.write(CLEAR_LINE);
  isShown = false;
}
