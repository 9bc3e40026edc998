export { type CreatedPersona, createPersona, type CreatePersonaOptions } from "./create-persona.ts";
export { ExampleEdits } from "./example-edits.ts";
export { importAgents, type ImportedAgent, type ImportResult } from "./import-agents.ts";
export { type InitResult, initScope } from "./init-scope.ts";
export type { MenuOption, MenuUi } from "./menu/menu-ui.ts";
export { editAnyPart, previewExample, runPrefillMenu } from "./menu/run-prefill-menu.ts";
export type { AuthoringOptions } from "./target-scope.ts";
