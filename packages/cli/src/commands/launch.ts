import { realDisk, replaceFile } from "@po-profiles/profile-confinement";
import { attempt, failure, Fault } from "@po-profiles/profile-diagnostics";
import type { AgentName } from "../define/launching.ts";
import { type JsonFlags, requestOf, type SelectionFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import type { Agent, Plan } from "@po-profiles/agent-launcher/launch";
import { claude } from "@po-profiles/agent-launcher/launch";
import { codex } from "@po-profiles/agent-launcher/launch";
import { gemini } from "@po-profiles/agent-launcher/launch";
import { opencode } from "@po-profiles/agent-launcher/launch";
import { pi } from "@po-profiles/agent-launcher/launch";
import { leftOut, modelFor } from "@po-profiles/agent-launcher/launch";
import { optionValues } from "@po-profiles/agent-launcher/launch";
import { printPlan } from "../launch/print-plan.ts";
import { runChild } from "@po-profiles/agent-launcher/launch";
import { NO_EXAMPLE, withSession } from "../launch/with-session.ts";
import { printDiagnostics } from "../terminal/print.ts";

const AGENTS: Readonly<Record<AgentName, Agent>> = { claude, codex, opencode, gemini, pi };

export async function launch(
  program: AgentName,
  args: readonly string[],
  flags: SelectionFlags & JsonFlags & { readonly dryRun?: boolean },
): Promise<void> {
  const agent = AGENTS[program];
  const { runtime } = openHost(flags);
  const hasOwnModel = optionValues(args, agent.modelOptions).length > 0;
  if (hasOwnModel && flags.modelProfile !== undefined) {
    throw failure("invalid-option", {
      message: "the model is chosen twice",
      hint: "give --model-profile or the agent's own option, not both",
    });
  }
  const asked = { ...requestOf(flags), ...(hasOwnModel && { modelProfile: null }) };
  const used = {
    profile: asked.profile,
    modelProfile: agent.backends.length > 0 ? asked.modelProfile : null,
  };

  await withSession(runtime, used, async ({ current, personaFile, env }) => {
    const persona = current.persona && personaFile ? { text: current.persona.text, file: personaFile } : null;
    const extension = agent.instructExtension?.({ args, env }, flags);
    // The example, and a model profile that no flag names, are the extension's to apply: it can take more than a command line can.
    const ours = extension
      ? { ...asked, modelProfile: asked.modelProfile ?? null, prefill: NO_EXAMPLE }
      : asked;
    const profile = ours.modelProfile === null ? null : current.model;
    const plan = agent.plan({ persona, model: modelFor(agent, profile), args, env });
    printDiagnostics([...leftOut(agent, profile, await runtime.explain(ours)), ...(plan.warnings ?? [])]);

    const child = {
      program,
      args: [...(extension?.args ?? []), ...plan.args],
      env: { ...env, ...plan.env },
    };
    if (flags.dryRun) return printPlan(child, current.persona, plan.file, flags);
    writeRunFile(plan);
    return runChild(child);
  });
}

function writeRunFile({ file }: Plan): void {
  const written = file && attempt(() => replaceFile(realDisk, file.path, file.text, { mode: 0o600 }));
  if (written instanceof Fault)
    throw failure("launch-failed", written.about("the agent's instructions file", { file: file?.path }));
}
