export { createPersona } from "./create-persona.ts";
export { defaultModel, setDefaultModel } from "./default-model.ts";
export { type ExampleEdits, openExampleLibrary } from "./example-edits.ts";
export * from "./collections/index.ts";
export { initScope } from "./init-scope.ts";
export { exampleOptions, type MenuOption, type MenuUi } from "./menu/menu-ui.ts";
export { editAnyPart, previewExample, runPrefillMenu } from "./menu/run-prefill-menu.ts";
