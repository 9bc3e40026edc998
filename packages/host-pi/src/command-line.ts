// Our flags on Pi's command line, and those of Pi's own options that Pi does not tell an extension.
import { PI_RESUMES } from "@po-profiles/agent-launcher";
import { failure } from "@po-profiles/profile-runtime/adapter";
import { type PiApi, THINKING_LEVELS, type ThinkingLevel } from "./pi-api.ts";

/** A name, null for none, or undefined where the usual selection applies. */
export type Choice = string | null | undefined;

export interface Flags {
  readonly profile: Choice;
  readonly modelProfile: Choice;
  readonly prefill: Choice;
  readonly allTools: boolean;
  readonly trustProfiles: boolean;
}

export const TRUST_FLAG = "trust-profiles";

const NAMING_FLAGS = {
  profile: "Start as this persona",
  "model-profile": "Run on this model profile, whichever the persona names",
  prefill: "Open new conversations with this example",
};
const SWITCHES = {
  "no-profile": "Start with no persona",
  "no-model-profile": "Run on Pi's own model, whichever model profile the persona names",
  "no-prefill": "Open new conversations with no example",
  "all-tools": "Leave out the persona's tool limits",
  [TRUST_FLAG]: "Grant what this repository's profiles ask for, for one run",
};

export function registerFlags(pi: PiApi): void {
  for (const [name, description] of Object.entries(NAMING_FLAGS))
    pi.registerFlag(name, { type: "string", description });
  for (const [name, description] of Object.entries(SWITCHES))
    pi.registerFlag(name, { type: "boolean", description });
}

/** Throws `invalid-option`. Without `pi`, which knows no flag until it has started, it reads the typed words. */
export function readFlags(pi?: PiApi): Flags {
  const valueOf = (name: string): unknown => (pi ? pi.getFlag(name) : typedValue(`--${name}`));

  function isOn(name: keyof typeof SWITCHES): boolean {
    if (valueOf(name) === undefined) return false;
    const word = typedValue(`--${name}`);
    if (typeof word !== "string" || word === "true") return true;
    // Pi drops the word, so a prompt would be lost, and `=false` would mean true.
    throw failure("invalid-option", {
      message: `--${name} takes no value, but Pi took the word after it for one, so nothing was sent`,
      hint: `write --${name}=true, or put --${name} last`,
    });
  }

  function choice(name: keyof typeof NAMING_FLAGS): Choice {
    const value = valueOf(name);
    if (!isOn(`no-${name}`)) return typeof value === "string" ? value : undefined;
    if (value === undefined) return null;
    throw contradiction(name, `no-${name}`);
  }

  const modelProfile = choice("model-profile");
  if (modelProfile && isModelGiven()) throw contradiction("model-profile", "model");
  return {
    profile: choice("profile"),
    modelProfile,
    prefill: choice("prefill"),
    allTools: isOn("all-tools"),
    trustProfiles: isOn(TRUST_FLAG),
  };
}

export function isResuming(): boolean {
  return typedValue(...PI_RESUMES) !== undefined;
}

export function isModelGiven(): boolean {
  return typedValue("--model") !== undefined;
}

/** The level as the user typed it. Pi has cut its own down to what its first model offers. */
export function givenThinkingLevel(): ThinkingLevel | undefined {
  const typed = typedValue("--thinking");
  return THINKING_LEVELS.find((level) => level === typed);
}

/** The entries of `--tools`: names, or changes such as `-grep`. */
export function givenTools(): string[] {
  const words = optionWords();
  const list = words.findLast((_word, index) => ["--tools", "-t"].includes(words[index - 1] ?? ""));
  return list?.split(",").map((entry) => entry.trim()) ?? [];
}

/** The last value of an option, by the rule that Pi has for an extension's flags. True if it has none. */
function typedValue(...spellings: readonly string[]): string | true | undefined {
  const words = optionWords();
  const index = words.findLastIndex((word) => spellings.includes(word.replace(/=.*/s, "")));
  const [word, next] = [words[index], words[index + 1]];
  if (word === undefined) return undefined;
  if (word.includes("=")) return word.slice(word.indexOf("=") + 1);
  return next === undefined || /^[-@]/.test(next) ? true : next;
}

function optionWords(): readonly string[] {
  const end = process.argv.indexOf("--");
  return process.argv.slice(2, end === -1 ? undefined : end);
}

function contradiction(flag: string, other: string): Error {
  return failure("invalid-option", {
    message: `--${flag} and --${other} contradict each other`,
    hint: "leave one out",
  });
}
