import { dirname, join } from "node:path";
import { failure } from "@po-profiles/profile-diagnostics";
import type { Agent } from "../agent.ts";

/** What Gemini CLI takes for the import of a file, and replaces. */
const IMPORT = /(?:^|\s)@[./a-z]/i;

export const gemini: Agent = {
  title: "Gemini CLI",
  backends: [],
  efforts: [],
  modelOptions: ["--model", "-m"],
  plan({ persona, args }) {
    if (!persona) return { args };
    const folder = dirname(persona.file);
    if (folder.includes(",")) {
      throw failure("host-unsupported", {
        message: "Gemini CLI cannot take a folder with a comma in its path, and the temporary folder has one",
        hint: "set TMPDIR to another folder",
      });
    }
    // GEMINI_SYSTEM_MD would replace the agent's prompt. The GEMINI.md of an included folder adds to it.
    return {
      args: ["--include-directories", folder, ...args],
      file: { path: join(folder, "GEMINI.md"), text: withoutImports(persona.text) },
    };
  },
};

/** Imports are not looked for in code, so a text with one goes inside a fence that nothing in it can close. */
function withoutImports(text: string): string {
  if (!IMPORT.test(text)) return text;
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}markdown\n${text}\n${fence}`;
}
