import os from "node:os";
import { dirname, join, resolve } from "node:path";
import { ancestors, canonicalPath, exists, realDisk } from "@po-profiles/profile-confinement";
import { asProfileError, type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import type { Environment } from "@po-profiles/profile-runtime";
import { parse } from "smol-toml";
import { optionValues, passedFlags, passedOptions, withoutOptions } from "../passed-options.ts";
import { parseSettings, readSettings, type Settings } from "../read-agent-file.ts";

const KEY = "developer_instructions";
const OVERRIDE = /^\s*developer_instructions\s*=/;
const SYSTEM_SETTINGS = "/etc/codex/config.toml";

export interface OwnInstructions {
  readonly text: string | undefined;
  /** The user's arguments without those that set the instructions. */
  readonly otherArgs: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

/** The `developer_instructions` that Codex would use without us: system, user, profile, project, then `-c`. */
export function ownInstructions(args: readonly string[], env: Environment): OwnInstructions {
  const overrides = passedOptions(args, ["--config", "-c"]).filter(({ value }) => OVERRIDE.test(value));
  const otherArgs = withoutOptions(args, overrides);
  const override = overrides.at(-1)?.value;
  if (override !== undefined) {
    const text = instructionsIn(parseSettings(override, parse)) ?? override.replace(OVERRIDE, "").trim();
    return { text, otherArgs, warnings: [] };
  }

  const home = resolve(env["CODEX_HOME"] || join(os.homedir(), ".codex"));
  const profiles = optionValues(args, ["--profile", "-p"]).map((name) => `${name}.config.toml`);
  const names = passedFlags(args, ["--ignore-user-config"]).length > 0 ? [] : ["config.toml", ...profiles];
  const layers = [SYSTEM_SETTINGS, ...names.map((name) => join(home, name))].map((file) =>
    readSettings(file, parse),
  );

  const warnings: Diagnostic[] = [];
  const folders = projectFolders(optionValues(args, ["--cd", "-C"]).at(-1) ?? ".");
  const trustIn = (folder: string | undefined): unknown =>
    layers.map((layer) => member(member(member(layer, "projects"), folder), "trust_level")).findLast(Boolean);
  for (const folder of folders) {
    const file = join(folder, ".codex/config.toml");
    if (dirname(file) === canonicalPath(realDisk, home)) continue;
    // Repeating an untrusted project's instructions would get them past Codex's own gate.
    if ((trustIn(folder) ?? trustIn(folders.at(-1))) === "trusted") {
      const text = instructionsIn(readSettings(file, parse));
      if (text !== undefined) return { text, otherArgs, warnings };
    } else if (hasInstructions(file)) {
      const message = `this ${KEY} is left out, because Codex's settings do not list the project as trusted`;
      warnings.push(
        warning("host-unsupported", { file, message, hint: "trust it in Codex, and launch again" }),
      );
    }
  }
  return { text: layers.map(instructionsIn).findLast((text) => text !== undefined), otherArgs, warnings };
}

/** From the working folder up to the repository's root. Outside a repository, the working folder alone. */
function projectFolders(cwd: string): string[] {
  const folders = [...ancestors(canonicalPath(realDisk, resolve(cwd)))];
  return folders.slice(
    0,
    Math.max(1, 1 + folders.findIndex((folder) => exists(realDisk, join(folder, ".git")))),
  );
}

/** An untrusted file that is broken stops neither Codex nor us. */
function hasInstructions(file: string): boolean {
  try {
    return instructionsIn(readSettings(file, parse)) !== undefined;
  } catch (thrown) {
    asProfileError(thrown);
    return false;
  }
}

function instructionsIn(settings: Settings | null): string | undefined {
  const text = settings?.[KEY];
  return typeof text === "string" ? text : undefined;
}

function member(table: unknown, key: string | undefined): unknown {
  return key !== undefined && isMapping(table) ? table[key] : undefined;
}
