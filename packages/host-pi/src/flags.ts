import { DEFAULT_APP_NAME, inheritedProfile, variableNames } from "@po-profiles/profile-config";
import { failure } from "@po-profiles/profile-diagnostics";
import { type PiApi, THINKING_LEVELS, type ThinkingLevel } from "./pi-api.ts";

export const TRUST_FLAG = "trust-profiles";

export function registerFlags(pi: PiApi): void {
  pi.registerFlag("profile", { type: "string", description: "Start as this persona" });
  pi.registerFlag("no-profile", { type: "boolean", description: "Start with no persona" });
  pi.registerFlag("prefill", { type: "string", description: "Open new conversations with this example" });
  pi.registerFlag("no-prefill", { type: "boolean", description: "Open new conversations with no example" });
  pi.registerFlag(TRUST_FLAG, {
    type: "boolean",
    description: "Grant what this repository's profiles ask for, for one run",
  });
}

/** What `--NAME` or `--no-NAME` chooses: null for none, undefined if the command line does not say. */
export function flaggedName(pi: PiApi, flag: "profile" | "prefill"): string | null | undefined {
  const name = pi.getFlag(flag);
  if (pi.getFlag(`no-${flag}`) !== true) return typeof name === "string" ? name : undefined;
  if (name === undefined) return null;
  throw failure("invalid-option", { message: `--${flag} and --no-${flag} contradict each other` });
}

/** The persona that the environment names, in the same terms. */
export function exportedPersona(): string | null | undefined {
  return inheritedProfile(process.env, variableNames(DEFAULT_APP_NAME));
}

export function isModelGiven(): boolean {
  return piOption("--model") !== undefined;
}

/** The level as the user typed it. Pi has cut its own down to what the model that it started on offers. */
export function givenThinkingLevel(): ThinkingLevel | undefined {
  return THINKING_LEVELS.find((level) => level === piOption("--thinking"));
}

/** The value of one of Pi's own options, which Pi does not tell an extension. */
function piOption(option: string): string | undefined {
  const end = process.argv.indexOf("--");
  const words = end === -1 ? process.argv : process.argv.slice(0, end);
  return words.findLast((_word, index) => words[index - 1] === option);
}
