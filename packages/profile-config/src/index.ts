export { type Catalog, type CatalogEntry, type Declared, parseCatalog, readCatalog } from "./catalog.ts";
export {
  callerEnvironment,
  type Environment,
  formatRecord,
  inheritedProfile,
  isExported,
  spellingIn,
  suppliedNames,
  traceEnvironment,
  variable,
  variableKey,
  type VariableNames,
  variableNames,
} from "./environment.ts";
export { type Integration, literalValues, type SecretReference } from "./entry-problems.ts";
export { loadConfig, type ScopeConfig } from "./load-config.ts";
export type { Repository } from "./find-repository.ts";
export { readProjectChoice, writeProjectChoice } from "./project-choice.ts";
export {
  hasConfigFile,
  type Keep,
  misnamedConfigFiles,
  readConfigFile,
  SETTINGS_FILE,
} from "./read-config-file.ts";
export {
  approvalProblem,
  CATALOG_FILE,
  COLLECTIONS_FILE,
  MAX_CONFIG_BYTES,
  openInScope,
  type Scope,
  withHome,
} from "./scope.ts";
export {
  isUntrusted,
  isUsersOwn,
  mayExtend,
  ownerOf,
  parseSelector,
  type ScopeName,
  servesTenants,
} from "./scope-rules.ts";
export { select, type Selector } from "./select.ts";
export { readDefaultModel, readScopeVoice, shadowVoice, type VoiceSettings } from "./settings.ts";
export { userFolder } from "./user-folders.ts";
export {
  DEFAULT_APP_NAME,
  openPlaces,
  openWorkspace,
  type Places,
  processHome,
  type StageOptions,
  withStage,
  withWorkspace,
  type Workspace,
  type WorkspaceOptions,
} from "./workspace.ts";
export { scopesBelow } from "./scopes-below.ts";
