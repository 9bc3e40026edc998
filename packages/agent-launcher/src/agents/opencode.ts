import { failure } from "@po-profiles/profile-diagnostics";
import type { Agent } from "../agent.ts";
import { parseSettings } from "../read-agent-file.ts";

const SETTINGS = "OPENCODE_CONFIG_CONTENT";

export const opencode: Agent = {
  title: "OpenCode",
  backends: ["anthropic", "openai"],
  efforts: [],
  modelOptions: ["--model", "-m"],
  plan({ persona, model, args, env }) {
    // A launch from inside a launched OpenCode inherits the outer persona's file.
    const outer = process.env["PO_PERSONA_FILE"];
    if (!persona && !model && !(outer && env[SETTINGS])) return { args };
    const own = parseSettings(env[SETTINGS] || "{}", JSON.parse);
    const listed = own?.["instructions"] ?? [];
    if (!own || !Array.isArray(listed)) {
      throw failure("launch-failed", {
        message: `${SETTINGS} is not a plain JSON object with a list of instructions, so nothing can be added to it`,
        hint: "remove its comments and trailing commas, or move it to a file that OPENCODE_CONFIG names",
      });
    }
    // A file's text stays literal, where an inline prompt's would not. OpenCode joins this list to its other ones.
    const instructions = [
      ...(listed as unknown[]).filter((path) => path !== outer),
      ...(persona ? [persona.file] : []),
    ];
    const modelName = model ? `${model.backend}/${model.id}` : undefined;
    const settings = JSON.stringify({ ...own, instructions, ...(modelName && { model: modelName }) });
    return { args, env: { [SETTINGS]: [persona?.file, modelName].reduce(keepLiteral, settings) } };
  },
};

/** OpenCode expands `{env:X}` and `{file:X}` before it parses the JSON, so a brace that is escaped stays a brace. */
function keepLiteral(json: string, text: string | undefined): string {
  if (text === undefined) return json;
  const written = JSON.stringify(text);
  return json.replaceAll(written, () => written.replaceAll("{", "\\u007b"));
}
