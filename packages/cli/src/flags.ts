import { failure } from "@po-profiles/profile-runtime/adapter";
import type { ResolveRequest } from "@po-profiles/profile-runtime";
import type { Command } from "commander";

export interface TrustFlags {
  readonly trust?: boolean;
}

export interface SelectionFlags extends TrustFlags {
  /** False is `--no-profile`. */
  readonly profile?: string | false;
  readonly modelProfile?: string;
  readonly prefill?: string | false;
}

export interface JsonFlags {
  readonly json?: boolean;
  readonly showValues?: boolean;
}

export const PERSONAL = ["--personal", "write below ~/.po instead of in the repository"] as const;

export function withTrustFlag(command: Command): Command {
  return command.option("--trust", "grant the repository what it asks for, for this run only");
}

export function withSelectionFlags(command: Command): Command {
  return withTrustFlag(
    command
      .option("--profile <persona>", "the persona, in place of PO_PROFILE and the default")
      .option("--no-profile", "no persona")
      .option("--model-profile <model>", "the model profile, in place of the persona's")
      .option("--prefill <example>", "the example, in place of the persona's, a binding or the default")
      .option("--no-prefill", "no example"),
  );
}

export function withJsonFlags(command: Command): Command {
  return command
    .option("--json", "print the library's result")
    .option("--show-values", "show env values, which are hidden otherwise");
}

/** For a command about one persona. */
export function withPersonaArgument(command: Command): Command {
  return withJsonFlags(withSelectionFlags(command.argument("[persona]", "the same as --profile")));
}

/** The library's request for the selection flags, and for a persona's name given without a flag. */
export function requestOf({ profile, modelProfile, prefill }: SelectionFlags, name?: string): ResolveRequest {
  if (name !== undefined && profile !== undefined && profile !== name) {
    throw failure("invalid-option", {
      message: "the persona is chosen twice",
      hint: "give a name or a flag, not both",
    });
  }
  return {
    profile: profile === false ? null : (profile ?? name),
    modelProfile,
    prefill:
      prefill === undefined
        ? undefined
        : prefill === false
          ? { kind: "off" }
          : { kind: "profile", profileId: prefill },
  };
}
