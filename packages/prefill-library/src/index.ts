export * from "./contract.ts";
export type { ExampleDefinition, ExampleLoader } from "./defined-sources.ts";
export { WORDING } from "./diagnostic.ts";
export { MAX_BODY_BYTES, refuseProfile } from "./example.ts";
export {
  type ExampleOptions,
  type ApplicationExamples,
  exampleSources,
  holdExamples,
  librariesOf,
  LIBRARY_FOLDER,
} from "./example-sources.ts";
export type { DiskLibrary } from "./library.ts";
export {
  type PrefillResolution,
  type PrefillStage,
  resolveExample,
  type ResolveExampleOptions,
} from "./prefill-stage.ts";
export type { ExampleSource } from "./source.ts";
export { checkLibraries, exampleIn, type ExampleLibrary, listLibraries } from "./survey-libraries.ts";
export { addBinding, removeBinding, setDefault } from "./write-config.ts";
export { writeExample } from "./write-example.ts";
