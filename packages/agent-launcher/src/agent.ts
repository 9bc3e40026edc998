import type { Backend, Diagnostic, Environment, ModelProfile } from "@po-profiles/profile-runtime";

type SelectionFlags = { profile?: string | false; prefill?: string | false; trust?: boolean };

export type Effort = NonNullable<ModelProfile["reasoningEffort"]>;

/** The part of a model profile that an agent can take. */
export interface AgentModel {
  readonly backend: Backend;
  readonly id: string;
  readonly effort: Effort | undefined;
}

export interface PersonaFile {
  readonly text: string;
  /** In the session's private folder, where an agent's plan may put a file of its own. */
  readonly file: string;
}

export interface Start {
  /** What the user passes to the agent. */
  readonly args: readonly string[];
  /** The session's environment, which is the one that the agent finds its settings by. */
  readonly env: Environment;
}

export interface Launch extends Start {
  readonly persona: PersonaFile | null;
  readonly model: AgentModel | null;
}

export interface Plan {
  readonly args: readonly string[];
  /** Added to the session's environment. */
  readonly env?: Environment;
  /** Written beside the persona file, and removed with it. */
  readonly file?: { readonly path: string; readonly text: string };
  readonly warnings?: readonly Diagnostic[];
}

/** One coding agent: what it can take, and how it is told. */
export interface Agent {
  readonly title: string;
  /** The backends that it reaches with its own credentials. */
  readonly backends: readonly Backend[];
  readonly efforts: readonly Effort[];
  /** Its options that choose a model. With one of them, no model profile is used. */
  readonly modelOptions: readonly string[];
  /** May read the agent's settings, and writes nothing. */
  plan(launch: Launch): Plan;
  /**
   * Null unless the agent will load our own extension, which applies the persona's model profile and example
   * itself. Otherwise, what makes the extension follow the selection.
   */
  instructExtension?(start: Start, flags: SelectionFlags): Pick<Plan, "args" | "env"> | null;
}
