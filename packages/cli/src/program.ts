import { escapeBody } from "@po-profiles/profile-diagnostics";
import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { defineCollections } from "./commands/collections.ts";
import { defineExec } from "./commands/exec.ts";
import { defineLaunch } from "./commands/launch.ts";
import { defineAuthoring, defineCompletion } from "./define/authoring.ts";
import { defineModels, definePersonas, defineTrust } from "./define/reading.ts";
import { definePrefill } from "./define/prefill.ts";
import { defineRun } from "./define/run.ts";
import { enterFolder } from "./host.ts";

/** The commands and their flags. Each command's code is loaded only when it runs. */
export function createProgram(): Command {
  const program = new Command("po-profiles")
    .description(
      "Who an agent is, which model it runs on and which example opens the conversation, from plain files.",
    )
    .version(manifest.version)
    .option("-C <dir>", "run as if started in this folder")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(escapeBody(text)) })
    .hook("preAction", (root) => enterFolder(root.opts<{ C?: string }>().C));

  for (const define of [
    definePersonas,
    defineTrust,
    defineModels,
    definePrefill,
    defineAuthoring,
    defineCollections,
    defineRun,
    defineExec,
    defineLaunch,
    defineCompletion,
  ])
    define(program);
  return program;
}
