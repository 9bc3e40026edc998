export { checkCallback, checkPrompt } from "./check-arguments.ts";
export { executeRequest } from "./execute-request.ts";
export { prepareRequest } from "./prepare-request.ts";
export { readPromptFile } from "./read-prompt-file.ts";
export type { ExecuteOptions, FinishReason, Reply, Usage } from "./reply.ts";
export type { Message, PreparedRequest, Prompt } from "./request.ts";
