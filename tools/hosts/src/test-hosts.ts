// `npm run test:hosts`. Further arguments go to vitest.
import { runOffline } from "@po-profiles/testing/run-offline";
import { installHosts } from "./install-hosts.ts";

installHosts();
process.exitCode = runOffline([
  "vitest",
  "run",
  "-c",
  "../testing/vitest.config.ts",
  ...process.argv.slice(2),
]);
