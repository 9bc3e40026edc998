export type { Agent, Plan } from "./agent.ts";
export { claude } from "./agents/claude.ts";
export { codex } from "./agents/codex.ts";
export { gemini } from "./agents/gemini.ts";
export { opencode } from "./agents/opencode.ts";
export { pi } from "./agents/pi.ts";
export { leftOut, modelFor } from "./fit-agent.ts";
export { optionValues } from "./passed-options.ts";
export { type Child, type Ending, runChild } from "./run-child.ts";
