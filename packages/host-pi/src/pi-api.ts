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
  readonly name: string;
  readonly input: ("text" | "image")[];
  readonly cost: Counts;
  readonly contextWindow: number;
  readonly maxTokens: number;
}

export interface PiModelRegistry {
  getAll(): readonly PiModel[];
  getAvailable(): readonly PiModel[];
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

/** What a screen of our own is given in Pi's terminal. */
export interface PiTheme {
  fg(colour: "accent" | "muted" | "border", text: string): string;
}

export type PiKey =
  | `tui.select.${"up" | "down" | "pageUp" | "pageDown" | "confirm" | "cancel"}`
  | `tui.editor.${"deleteCharBackward" | "deleteWordBackward" | "deleteToLineStart"}`;

export interface PiKeys {
  matches(data: string, key: PiKey): boolean;
}

export interface PiComponent {
  render(width: number): string[];
  handleInput(data: string): void;
  invalidate(): void;
}

interface PiUi {
  custom<Result>(
    open: (tui: unknown, theme: PiTheme, keys: PiKeys, done: (result: Result) => void) => PiComponent,
  ): Promise<Result>;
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

/** What Pi builds a run's system prompt from. Handlers change it in place. */
export interface PromptOptions {
  /** Set once an extension has replaced the whole prompt. */
  forceSystemPrompt?: string;
  readonly selectedTools: readonly string[];
  readonly toolSnippets: Record<string, string>;
  readonly toolGuidelines: Record<string, string[]>;
}

/** A message of a request. Those of the system hold the prompt, and declare the tools. */
export interface RequestMessage {
  readonly role: string;
  readonly content?: unknown;
  sections?: Record<string, string | null>;
  toolsAdded?: { readonly name: string }[];
  toolsRemoved?: { readonly name: string }[];
}

type Handler<Event, Result = void> = (event: Event, context: PiContext) => Result | Promise<Result>;

export interface PiHandlers {
  session_start: Handler<{ readonly reason: "startup" | Exclude<EndReason, "quit"> }>;
  resources_discover: Handler<unknown>;
  session_tree: Handler<unknown>;
  session_shutdown: Handler<{ readonly reason: EndReason }>;
  input: Handler<{ readonly text: string; readonly source: string }, { action: "handled" } | undefined>;
  before_agent_start: Handler<{ readonly systemPromptOptions: PromptOptions }>;
  agent_start: Handler<unknown>;
  turn_start: Handler<unknown>;
  context: Handler<{ readonly messages: unknown[] }>;
  context_with_system: Handler<{ readonly messages: RequestMessage[] }>;
  tool_call: Handler<{ readonly toolName: string }, { block: true; reason: string } | undefined>;
  before_provider_headers: Handler<{ readonly headers: Record<string, string | null> }>;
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
  registerProvider(
    name: string,
    config: { baseUrl: string; api: string; apiKey: string; models: PiModel[] },
  ): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  getSettings(): { readonly defaultTools?: readonly string[] };
  readonly events: {
    emit(channel: string, data: unknown): void;
    on(channel: string, listener: (data: unknown) => void): unknown;
  };
}
