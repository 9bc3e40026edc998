export { refuseUnsupported } from "./backend-settings.ts";
export {
  type Connection,
  connectionOf,
  type Destination,
  destinationOf,
  readHeaderValue,
} from "./connection.ts";
export { lookUpModel, selectModel } from "./look-up-model.ts";
export { modelLayers, type ModelStage } from "./model-layers.ts";
export { BACKENDS } from "./model-profile.ts";
export type { Backend, ModelDefinition, ModelGrant, ModelProfile } from "./model-profile.ts";
export type { ModelOptions, ModelSource } from "./model-source.ts";
export { checkModelDefinitions } from "./parse-model-profile.ts";
export { askForModelGrants, checkModels, listModels } from "./survey-models.ts";
