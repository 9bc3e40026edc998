import { join, resolve } from "node:path";
import { digestOf, exists, realDisk } from "@po-profiles/profile-confinement";
import { warning } from "@po-profiles/profile-diagnostics";
import type { Agent, Plan, Start } from "../agent.ts";
import { optionValues } from "../passed-options.ts";
import { agentFolder, loadsOurExtension, projectTrust } from "./pi-settings.ts";

const APPEND = "--append-system-prompt";
const OWN_FILE = "APPEND_SYSTEM.md";

export const pi: Agent = {
  title: "Pi",
  backends: ["anthropic", "openai"],
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  modelOptions: ["--model"],
  plan(launch) {
    const { persona, model, args } = launch;
    const modelArgs = model ? ["--provider", model.backend, "--model", model.id] : [];
    if (model?.effort) modelArgs.push("--thinking", model.effort === "none" ? "off" : model.effort);
    if (!persona) return { args: [...modelArgs, ...args] };
    const own = ownAppendix(launch);
    return {
      args: [...own.args, APPEND, persona.file, ...modelArgs, ...args],
      // Tells our extension which text to take out of the prompt when `/profile` switches.
      env: { PO_PERSONA_APPLIED: digestOf(persona.text) },
      warnings: own.warnings,
    };
  },
  instructExtension(start, { profile, trust, prefill }) {
    if (!loadsOurExtension(start)) return null;
    // PO_PROFILE alone would yield to the persona of a resumed conversation.
    const choices = Object.entries({ profile, prefill }).flatMap(([flag, name]) =>
      name === undefined ? [] : name === false ? `--no-${flag}=true` : `--${flag}=${name}`,
    );
    // Without a value, Pi would take the next word for one.
    return { args: [...choices, ...(trust ? ["--trust-profiles=true"] : [])] };
  },
};

/** The option stops Pi from looking for its APPEND_SYSTEM.md, so the one that it would have found is named too. */
function ownAppendix(start: Start): Plan {
  if (optionValues(start.args, [APPEND]).length > 0) return { args: [] };
  const [projectFile, personalFile] = [resolve(".pi", OWN_FILE), join(agentFolder(start), OWN_FILE)];
  const personal = { args: exists(realDisk, personalFile) ? [APPEND, personalFile] : [] };
  if (!exists(realDisk, projectFile)) return personal;

  const isTrusted = projectTrust(start);
  if (isTrusted !== undefined) return isTrusted ? { args: [APPEND, projectFile] } : personal;
  const message = "this file is left out, because Pi has no saved decision to trust the project";
  const hint = "trust it in Pi and launch again, or pass -- --approve";
  return { ...personal, warnings: [warning("host-unsupported", { file: projectFile, message, hint })] };
}
