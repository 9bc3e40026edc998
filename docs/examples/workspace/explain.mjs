// Explains the example beside this file, with `home/` standing in for your home folder.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const here = import.meta.dirname;
const home = join(here, "home");
const command = join(here, "../../../dist/po-profiles.js");
const { NO_COLOR, TERM, SystemRoot } = process.env;

const { status } = spawnSync(process.execPath, [command, "explain", "--trust", ...process.argv.slice(2)], {
  cwd: join(here, "repo"),
  env: { NO_COLOR, TERM, SystemRoot, HOME: home, USERPROFILE: home, TONE: "warm" },
  stdio: "inherit",
});
process.exitCode = status ?? 1;
