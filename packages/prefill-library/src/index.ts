export * from "./contract.ts";
export { refuseProfile } from "./example-files.ts";
export { libraryPath, type PrefillStage, selectPrefill, sharedWithPi } from "./prefill-stage.ts";
export type { PrefillResolution } from "./resolution.ts";
export { checkLibraries, type ExampleLibrary, listLibraries } from "./survey-libraries.ts";
export { MOST_BODY_BYTES } from "./manifest.ts";
export { LIST_HINT, WORDING } from "./diagnostic.ts";
