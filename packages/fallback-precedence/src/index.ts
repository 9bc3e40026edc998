export { refuseUnsupported, unsupportedSettings } from "./backend-settings.ts";
export {
  type Connection,
  connectionOf,
  type Destination,
  destinationOf,
  noModelProfile,
  readHeaderValue,
  tokenLimitField,
  timedOut,
} from "./connection.ts";
export { lookUpModel } from "./look-up-model.ts";
export { holdModels, type Layer, type ModelStage } from "./layer.ts";
export { modelLayers } from "./model-layers.ts";
export { BACKENDS } from "./model-profile.ts";
export type {
  Backend,
  ModelDefinition,
  ModelGrant,
  ModelOptions,
  ModelProfile,
  ModelSource,
} from "./model-profile.ts";
export { checkModelDefinitions } from "./parse-model-profile.ts";
export { resolveModel, type ResolveModelOptions } from "./resolve-model.ts";
export { checkModels, listModels, modelGrants } from "./survey-models.ts";
