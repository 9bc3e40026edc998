export { collectionNames } from "./collections/declared-collections.ts";
export { exampleOptions, type MenuOption, type MenuUi } from "./menu/menu-ui.ts";
export { editAnyPart, previewExample, runPrefillMenu } from "./menu/run-prefill-menu.ts";
export * from "./public.ts";
