// Explains the example beside this file, with `home/` standing in for your home folder.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const here = import.meta.dirname;
// It runs on a copy, since here it would be a part of this project's own git repository.
const home = realpathSync(mkdtempSync(join(tmpdir(), "po-example-")));
cpSync(join(here, "home"), home, { recursive: true });
cpSync(join(here, "repo"), join(home, "repo"), { recursive: true });
const command = join(here, "../../../dist/po-profiles.js");
const { NO_COLOR, TERM, SystemRoot } = process.env;

const { status } = spawnSync(process.execPath, [command, "explain", "--trust", ...process.argv.slice(2)], {
  cwd: join(home, "repo"),
  env: { NO_COLOR, TERM, SystemRoot, HOME: home, USERPROFILE: home, TONE: "warm" },
  stdio: "inherit",
});
rmSync(home, { recursive: true });
process.exitCode = status ?? 1;
