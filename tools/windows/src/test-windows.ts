// `npm run test:windows`: on Windows itself, or on Linux under Wine. Further arguments go to vitest.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { runOffline } from "@po-profiles/testing/run-offline";
import { installWindowsNode, IS_WINDOWS } from "./wine.ts";

const vitest = [
  join(import.meta.dirname, "../../../node_modules/vitest/vitest.mjs"),
  "run",
  ...process.argv.slice(2),
];
if (IS_WINDOWS) process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1;
else {
  installWindowsNode();
  process.exitCode = runOffline([process.execPath, ...vitest]);
}
