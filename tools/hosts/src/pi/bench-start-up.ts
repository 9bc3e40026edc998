// `npm run bench:pi`. A further argument is the number of rounds.
import { join } from "node:path";
import { installHosts } from "../install-hosts.ts";
import { runOffline } from "@po-profiles/testing/run-offline";

installHosts();
process.exitCode = runOffline([
  "tsx",
  join(import.meta.dirname, "time-start-up.ts"),
  ...process.argv.slice(2),
]);
