import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { LIMIT_CASES, plantLimitCase } from "@po-profiles/testing/limit-cases";
import { COMMAND } from "./built.ts";
import { median, printTable } from "./measure.ts";
import { SCRATCH } from "./workspaces.ts";

/** The whole `check` command, under a 256 MB heap, on input at each limit. */
export function benchLimits(): void {
  const row = printTable("At the limits", ["`check` under a 256 MB heap", "ms"]);
  for (const [index, limitCase] of LIMIT_CASES.entries()) {
    const cwd = join(SCRATCH, `limit-${index}`);
    plantLimitCase(cwd, limitCase);
    const times = Array.from({ length: 3 }, () => {
      const start = performance.now();
      // A refused icon is only a warning, and so is the size of a text that is taken.
      const strict = limitCase.refusal ? ["--strict"] : [];
      const args = ["--max-old-space-size=256", COMMAND, "check", ...strict, "--trust"];
      const { status } = spawnSync(process.execPath, args, {
        cwd,
        env: { HOME: join(SCRATCH, "no-home") },
        stdio: "ignore",
      });
      return status === (limitCase.refusal ? 1 : 0) ? performance.now() - start : Number.NaN;
    });
    row(limitCase.name, median(times));
  }
}
