import type { Allows } from "@po-profiles/persona-identity";
import type { Diagnostic } from "@po-profiles/profile-diagnostics";
import type { Backend, Connection, Environment, ModelProfile, Persona } from "@po-profiles/profile-runtime";

export const AGENT_NAMES = ["claude", "codex", "opencode", "gemini", "pi"] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** What the user asked for. In a selection, undefined leaves the choice to the files, and null means none. */
export interface LaunchRequest {
  readonly agent: AgentName;
  /** The agent's own arguments. */
  readonly args: readonly string[];
  readonly profile?: string | null;
  readonly modelProfile?: string | null;
  readonly prefill?: string | null;
  readonly allTools?: boolean;
  readonly trust?: boolean;
  /** The plan is only to be shown, so the agent is not run to ask it anything. */
  readonly dryRun?: boolean;
  /** Gives the path of our Pi extension. */
  readonly piExtension: () => string;
}

export type Setting = "temperature" | "topP" | "maxTokens" | "reasoningEffort";

/** The part of a model profile that an agent takes. */
export interface AgentModel extends Pick<ModelProfile, "id" | "backend" | "model" | "apiKeyEnv" | Setting> {
  /** Null where the agent reaches the vendor with its own login. */
  readonly endpoint: Connection | null;
}

export interface Start {
  readonly args: readonly string[];
  /** The session's environment, which is the one that the agent finds its settings by. */
  readonly env: Environment;
}

export interface Launch extends Start {
  readonly request: LaunchRequest;
  /** `file` holds the text, in the session's private folder. */
  readonly persona: (Persona & { readonly file: string }) | null;
  /** Null where every tool is allowed. */
  readonly limits: Allows | null;
  readonly model: AgentModel | null;
}

/** A file that only the user can read. It is written before the agent starts, and removed when it ends. */
export interface PlannedFile {
  readonly path: string;
  readonly text: string;
  /** For a file that must outlive the run. A later launch removes those in its folder that are no longer in use. */
  readonly isInUse?: (path: string) => boolean;
  /** Rescues what the agent wrote into the file, just before it is removed. */
  readonly rescue?: () => Promise<readonly Diagnostic[]>;
}

export interface Plan {
  readonly args: readonly string[];
  /** Added to the session's environment. */
  readonly env?: Environment;
  readonly files?: readonly PlannedFile[];
  readonly notices?: readonly Diagnostic[];
}

/** One coding agent: what it can take, and how it is told. */
export interface Agent {
  readonly title: string;
  readonly backends: readonly Backend[];
  /** Its flags and subcommands that hand the conversation to a process that we do not start. */
  readonly runsElsewhere: readonly string[];
  /** Our extension runs inside it, and applies the whole model profile and the example. */
  readonly hasExtension?: boolean;
  /** Whether it has a place for this setting of a model profile. */
  takes(setting: Setting, profile: ModelProfile): boolean;
  /** Whether the user's own arguments choose a model. */
  choosesModel(args: readonly string[]): boolean;
  /** Throws `host-unsupported` where the agent would not get all that it must. Writes nothing. */
  plan(launch: Launch): Plan | Promise<Plan>;
}

/** An agent's names for the tools that the limits take away. */
export function deniedTools(
  names: Readonly<Record<keyof Allows, readonly string[]>>,
  limits: Allows,
): string[] {
  return (["edit", "shell", "web"] as const).flatMap((kind) => (limits[kind] ? [] : names[kind]));
}
