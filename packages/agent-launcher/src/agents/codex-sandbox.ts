import type { Allows } from "@po-profiles/persona-identity";
import { type Diagnostic, failure, warning } from "@po-profiles/profile-diagnostics";
import type { Settings } from "../agent-settings.ts";
import { optionValues, passedFlags } from "../passed-options.ts";
import { type CodexSettings, passedSettings } from "./codex-settings.ts";

export const SANDBOX = ["--sandbox", "-s"];
export const APPROVAL = ["--ask-for-approval", "-a"];
const LEAVES_SANDBOX = ["--dangerously-bypass-approvals-and-sandbox", "--yolo", "--approve-for-me"];
const BUILT_IN_PERMISSIONS: Readonly<Record<string, string>> = {
  ":read-only": "read-only",
  ":workspace": "workspace-write",
  ":danger-full-access": "danger-full-access",
};

/**
 * Codex reads through its shell, so that cannot be taken away. Its sandbox holds the limits instead, for its
 * subagents too. The result goes last among the `-c` settings, and is never wider than the user's own.
 */
export function sandboxFor(
  limits: Allows,
  args: readonly string[],
  { merged: own, isDistrusted }: CodexSettings,
): Settings {
  refuseWiderArguments(limits, args);
  const permissions = own["default_permissions"];
  if (typeof permissions === "string" && !Object.hasOwn(BUILT_IN_PERMISSIONS, permissions)) {
    throw failure("host-unsupported", {
      message:
        "Codex's settings choose permissions of your own, and the persona's sandbox would replace them",
      hint: "take default_permissions out of its settings, or pass --all-tools to keep yours",
    });
  }
  const ownModes = [own["sandbox_mode"], BUILT_IN_PERMISSIONS[String(permissions)]].filter(Boolean);
  // Where the user has chosen none, Codex picks one of the two that have a sandbox, by its trust in the project.
  const writable = ownModes.length > 0 ? "workspace-write" : undefined;
  return {
    sandbox_mode: !limits.edit || ownModes.includes("read-only") ? "read-only" : writable,
    "sandbox_workspace_write.network_access": false,
    // An approved command would run outside the sandbox. But in a project that the user marked untrusted, Codex
    // asks before most commands, and `never` would run them unasked.
    approval_policy: isDistrusted && own["approval_policy"] === undefined ? undefined : "never",
    web_search: limits.web ? undefined : "disabled",
  };
}

/** Codex lets these arguments override any setting, so the sandbox could not hold against them. */
function refuseWiderArguments(limits: Allows, args: readonly string[]): void {
  const modes = limits.edit ? ["read-only", "workspace-write"] : ["read-only"];
  const [wider] = [
    ...passedFlags(args, [...LEAVES_SANDBOX, ...(limits.web ? [] : ["--search"])]),
    ...optionValues(args, SANDBOX).flatMap((mode) => (modes.includes(mode) ? [] : `--sandbox ${mode}`)),
    ...optionValues(args, APPROVAL).flatMap((policy) =>
      policy === "never" ? [] : `--ask-for-approval ${policy}`,
    ),
    ...("default_permissions" in passedSettings(args) ? ["-c default_permissions"] : []),
  ];
  if (wider === undefined) return;
  throw failure("host-unsupported", {
    message: `${wider} would let Codex past the persona's tool limits`,
    hint: "leave it out, or pass --all-tools to drop the limits",
  });
}

export function sandboxNotice({ edit, web }: Allows): Diagnostic {
  const sandbox = `${edit ? "a" : "a read-only"} sandbox without network${web ? "" : ", and has no web search"}`;
  return warning("host-unsupported", {
    message: `Codex reads through its shell, so it keeps that; it runs in ${sandbox}`,
    hint: "launch another agent where no command may run at all",
  });
}
