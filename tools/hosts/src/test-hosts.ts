// `npm run test:hosts`. Further arguments go to vitest.
import { installHosts } from "./install-hosts.ts";
import { runOffline } from "./run-offline.ts";

installHosts();
process.exitCode = runOffline([
  "vitest",
  "run",
  "-c",
  "../testing/vitest.config.ts",
  ...process.argv.slice(2),
]);
