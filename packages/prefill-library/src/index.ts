export * from "./contract.ts";
export { refuseProfile } from "./example-files.ts";
export { LIBRARY_FOLDER, libraryPath, type PrefillStage, selectPrefill } from "./prefill-stage.ts";

export type { PrefillResolution } from "./resolution.ts";
export { checkLibraries, exampleIn, type ExampleLibrary, listLibraries } from "./survey-libraries.ts";
export { MAX_BODY_BYTES } from "./manifest.ts";
export { WORDING } from "./diagnostic.ts";
