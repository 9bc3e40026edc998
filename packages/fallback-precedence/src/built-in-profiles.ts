import type { ModelProfile } from "./model-profile.ts";

/** The lowest layer. The vendors' model ids are ones that their own SDKs and agents list. */
export const BUILT_IN_PROFILES: readonly ModelProfile[] = [
  {
    id: "anthropic-fast",
    backend: "anthropic",
    model: "claude-haiku-5-5",
    description: "A quick Anthropic model",
  },
  {
    id: "anthropic-deep",
    backend: "anthropic",
    model: "claude-opus-5-6",
    description: "A thorough Anthropic model",
    reasoningEffort: "high",
  },
  { id: "openai-fast", backend: "openai", model: "gpt-5.6-luna", description: "A quick OpenAI model" },
  {
    id: "openai-deep",
    backend: "openai",
    model: "gpt-5.6-sol",
    description: "A thorough OpenAI model",
    reasoningEffort: "high",
  },
  {
    id: "local",
    backend: "openai",
    model: "llama3.2",
    description: "An OpenAI-compatible server on this machine, at Ollama's port",
    endpoint: "http://127.0.0.1:11434/v1",
  },
];
