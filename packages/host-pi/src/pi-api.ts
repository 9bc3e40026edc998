// The part of Pi's extension API that we use. Importing Pi would load a second copy of it, and its types
// would make every user install it. A host test checks these declarations against Pi's own.

export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export interface PiModel {
  readonly provider: string;
  readonly id: string;
  readonly api: string;
  readonly baseUrl: string;
  readonly reasoning: boolean;
  readonly thinkingLevelMap?: Readonly<Partial<Record<ThinkingLevel, string | null>>>;
  readonly compat?: object;
}

export interface PiModelRegistry {
  getAll(): readonly PiModel[];
  find(provider: string, id: string): PiModel | undefined;
  hasConfiguredAuth(model: PiModel): boolean;
  getApiKeyForProvider(provider: string): Promise<string | undefined>;
}

export interface PiEntry {
  readonly type: string;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: { readonly role: string };
}

interface PiUi {
  select(title: string, options: string[]): Promise<string | undefined>;
  confirm(title: string, message: string, settings?: { signal?: AbortSignal }): Promise<boolean>;
  input(
    title: string,
    placeholder?: string,
    settings?: { signal?: AbortSignal },
  ): Promise<string | undefined>;
  editor(title: string, text?: string): Promise<string | undefined>;
  notify(message: string, level?: "info" | "warning" | "error"): void;
  setStatus(key: string, text: string | undefined): void;
  setEditorText(text: string): void;
}

export interface PiContext {
  readonly ui: PiUi;
  readonly mode: "tui" | "rpc" | "json" | "print";
  readonly hasUI: boolean;
  readonly cwd: string;
  readonly model: PiModel | undefined;
  readonly modelRegistry: PiModelRegistry;
  readonly sessionManager: { getBranch(): readonly PiEntry[] };
  isIdle(): boolean;
  abort(): void;
}

export interface PiCommandContext extends PiContext {
  waitForIdle(): Promise<void>;
  reload(): Promise<void>;
}

export interface PiCompletion {
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}

export interface PiCommand {
  readonly description: string;
  readonly getArgumentCompletions: (typed: string) => Promise<PiCompletion[]>;
  readonly handler: (argument: string, context: PiCommandContext) => Promise<void>;
}

type Counts = Record<"input" | "output" | "cacheRead" | "cacheWrite", number>;

export type PiMessage = { content: { type: "text"; text: string }[]; timestamp: number } & (
  | { role: "user" }
  | {
      role: "assistant";
      api: string;
      provider: string;
      model: string;
      stopReason: "stop";
      usage: Counts & { totalTokens: number; cost: Counts & { total: number } };
    }
);

export type EndReason = "quit" | "reload" | "new" | "resume" | "fork";

export interface PromptEvent {
  readonly systemPrompt: string;
  readonly systemPromptOptions: { readonly appendSystemPrompt: string };
}

type Handler<Event, Result = void> = (event: Event, context: PiContext) => Result | Promise<Result>;

export interface PiHandlers {
  session_start: Handler<{ readonly reason: "startup" | Exclude<EndReason, "quit"> }>;
  resources_discover: Handler<unknown>;
  session_tree: Handler<unknown>;
  session_shutdown: Handler<{ readonly reason: EndReason }>;
  input: Handler<{ readonly text: string; readonly source: string }, { action: "handled" } | undefined>;
  before_agent_start: Handler<PromptEvent, { systemPrompt: string } | undefined>;
  turn_start: Handler<unknown>;
  context: Handler<{ readonly messages: unknown[] }>;
  before_provider_request: Handler<{ readonly payload: unknown }, unknown>;
}

export interface PiApi {
  on<Name extends keyof PiHandlers>(event: Name, handler: PiHandlers[Name]): unknown;
  registerCommand(name: string, command: PiCommand): void;
  registerFlag(
    name: string,
    flag: { description: string } & ({ type: "boolean" } | { type: "string" }),
  ): void;
  getFlag(name: string): boolean | string | undefined;
  appendEntry(customType: string, data: unknown): void;
  setModel(model: PiModel): Promise<boolean>;
  getThinkingLevel(): ThinkingLevel;
  setThinkingLevel(level: ThinkingLevel): void;
  readonly events: { emit(channel: string, data: unknown): void };
}
