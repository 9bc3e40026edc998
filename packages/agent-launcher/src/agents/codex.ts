import { failure } from "@po-profiles/profile-diagnostics";
import { stringify } from "smol-toml";
import type { Agent } from "../agent.ts";
import { recordedPrompt } from "../fit-agent.ts";
import { passedFlags } from "../passed-options.ts";
import { ownInstructions } from "./codex-instructions.ts";

/** Linux's limit on one argument, which includes its closing NUL. */
const MAX_ARGUMENT_BYTES = 128 * 1024;

export const codex: Agent = {
  title: "Codex",
  backends: ["openai"],
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  modelOptions: ["--model", "-m"],
  plan({ persona, model, args, env }) {
    const modelArgs = [...setting("model", model?.id), ...setting("model_reasoning_effort", model?.effort)];
    if (!persona) return { args: [...modelArgs, ...args] };
    // No option takes a file that adds to Codex's prompt, and this setting replaces the user's value of it.
    const own = ownInstructions(args, env);
    const resumes = passedFlags(args, ["resume", "fork"]).length > 0;
    const text = own.text ? `${own.text}\n\n${persona.text}` : persona.text;
    return {
      args: [...setting("developer_instructions", text), ...modelArgs, ...own.otherArgs],
      warnings: [
        ...own.warnings,
        ...(resumes ? [recordedPrompt("start a new conversation to change it")] : []),
      ],
    };
  },
};

function setting(key: string, value: string | undefined): string[] {
  if (value === undefined) return [];
  const argument = stringify({ [key]: value })
    .trimEnd()
    .replace(" = ", "=");
  if (Buffer.byteLength(argument) < MAX_ARGUMENT_BYTES) return ["-c", argument];
  throw failure("host-unsupported", {
    message: `Codex takes ${key} only as an argument, and this one is larger than the limit of 128 KiB`,
    hint: "shorten the persona, or launch another agent",
  });
}
