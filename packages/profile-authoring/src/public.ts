// The export `po-profiles/authoring`: what the authoring and collection commands do.
export { type Choice, usePersona } from "./choose-persona.ts";
export * from "./collections/index.ts";
export { type CreatedPersona, createPersona, type CreatePersonaOptions } from "./create-persona.ts";
export { defaultModel, setDefaultModel } from "./default-model.ts";
export { type ExampleEdits, openExampleLibrary } from "./example-edits.ts";
export { type InitResult, initScope } from "./init-scope.ts";
export type { AuthoringOptions } from "./target-scope.ts";
