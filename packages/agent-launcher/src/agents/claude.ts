import { dirname, join } from "node:path";
import type { Agent, PersonaFile, Plan } from "../agent.ts";
import { recordedPrompt } from "../fit-agent.ts";
import { optionValues, passedFlags, passedOptions, withoutOptions } from "../passed-options.ts";
import { readAgentFile } from "../read-agent-file.ts";

const APPEND_TEXT = "--append-system-prompt";
const APPEND_FILE = "--append-system-prompt-file";
const SNAPSHOT = "--system-prompt-snapshot";

export const claude: Agent = {
  title: "Claude Code",
  backends: ["anthropic"],
  efforts: ["low", "medium", "high", "xhigh", "max"],
  modelOptions: ["--model"],
  plan({ persona, model, args }) {
    const plan = persona ? withPersona(persona, args) : { args };
    const modelArgs = model
      ? [`--model=${model.id}`, ...(model.effort ? [`--effort=${model.effort}`] : [])]
      : [];
    const hint = `add ${SNAPSHOT} off to use this one`;
    return {
      ...plan,
      args: [...modelArgs, ...plan.args],
      warnings: persona && usesRecord(args) ? [recordedPrompt(hint)] : [],
    };
  },
};

/** A later option would replace ours, so what the user appends goes into one file with the persona. */
function withPersona(persona: PersonaFile, args: readonly string[]): Plan {
  const own = passedOptions(args, [APPEND_TEXT, APPEND_FILE]);
  if (own.length === 0) return { args: [APPEND_FILE, persona.file, ...args] };
  const texts = own.map(({ name, value }) => (name === APPEND_FILE ? readAgentFile(value) : value));
  const file = {
    path: join(dirname(persona.file), "appended.md"),
    text: [...texts, persona.text].join("\n\n"),
  };
  return { args: [APPEND_FILE, file.path, ...withoutOptions(args, own)], file };
}

function usesRecord(args: readonly string[]): boolean {
  const resumes = [
    ...passedFlags(args, ["--continue", "-c", "--resume", "-r"]),
    ...optionValues(args, ["--resume"]),
  ];
  return resumes.length > 0 && optionValues(args, [SNAPSHOT]).at(-1) !== "off";
}
