import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIBRARY_URL } from "./built.ts";
import { median, node, printTable } from "./measure.ts";
import { type Layout, personas, SCRATCH } from "./workspaces.ts";

interface Footprint {
  readonly peakMb: number;
  readonly addedMb: number;
  readonly holdMs: number;
}

// Run in a process of its own, whose peak memory is that of the one call.
const PROBE = `
import { createProfileRuntime } from "${LIBRARY_URL}";
const [method, argument] = process.argv.slice(2);
const before = process.memoryUsage.rss();
let [holdMs, last] = [0, performance.now()];
const turn = () => {
  const now = performance.now();
  [holdMs, last] = [Math.max(holdMs, now - last), now];
  next = setImmediate(turn);
};
let next = setImmediate(turn);
const result = await createProfileRuntime({ trustRepository: true })[method](JSON.parse(argument));
await result.refresh?.();
await result.close?.();
clearImmediate(next);
holdMs = Math.max(holdMs, performance.now() - last);
const peak = Number(/VmHWM:\\s*(\\d+)/.exec(process.getBuiltinModule("fs").readFileSync("/proc/self/status", "utf8"))[1]) * 1024;
console.log(JSON.stringify({ peakMb: peak / 1e6, addedMb: (peak - before) / 1e6, holdMs }));
`;
const RUNS = 5;

/** Peak memory, and the longest time for which a call holds the event loop, in a new process. */
export function benchFootprint(): void {
  const probe = join(SCRATCH, "probe.mjs");
  writeFileSync(probe, PROBE);
  const row = printTable("Memory and the event loop", [
    "Call",
    "Personas",
    "Peak MB",
    "Added MB",
    "Longest hold ms",
    "Worst of five",
  ]);
  for (const [title, method, argument, layout] of [
    ["`list()`", "list", {}, "discovered"],
    ["`find(words)`", "find", "persona 5", "discovered"],
    ["`snapshot()`, then a reload", "snapshot", {}, "discovered"],
    ["The same, watching", "snapshot", { watch: true }, "discovered"],
    ["`resolve()`", "resolve", { profile: "persona-5" }, "explicit"],
  ] satisfies [string, string, unknown, Layout][]) {
    for (const count of [1000, 10_000]) {
      const workspace = personas(count, layout);
      const runs = Array.from(
        { length: RUNS },
        () => JSON.parse(node(workspace, probe, method, JSON.stringify(argument))) as Footprint,
      );
      const all = (key: keyof Footprint): number[] => runs.map((run) => run[key]);
      row(
        title,
        `${count.toLocaleString("en")} ${layout}`,
        median(all("peakMb")),
        median(all("addedMb")),
        median(all("holdMs")),
        Math.max(...all("holdMs")),
      );
    }
  }
}
