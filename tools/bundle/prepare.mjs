// npm runs this before it packs us, which includes an install from a git URL. It can import no dependency,
// and prints only to stderr, since the output of `npm pack` is read by programs.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const root = realpathSync(join(import.meta.dirname, "../.."));
const isGlobal = process.env.npm_config_global === "true" || process.env.npm_config_location === "global";
const env = {
  ...process.env,
  npm_config_global: "false",
  npm_config_location: "project",
  npm_config_dry_run: "false",
};
const run = (command) => execSync(command, { cwd: root, env, stdio: ["ignore", 2, 2] });

// In a global install from git, npm's inner install is global too. It installs no development
// dependency, and links the temporary clone where the package is about to be unpacked.
if (!existsSync(join(root, "node_modules/nx"))) run("npm run setup");
if (isGlobal && process.env._PACOTE_NO_PREPARE_) {
  const installed = join(
    process.env.npm_config_global_prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules/po-profiles",
  );
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(installed) === root) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
run("npm run build");
