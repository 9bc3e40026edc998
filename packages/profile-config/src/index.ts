export { approvalProblem } from "./approval-problem.ts";
export { type Catalog, type CatalogEntry, type Declared, parseCatalog, readCatalog } from "./catalog.ts";
export {
  callerEnvironment,
  type Environment,
  formatRecord,
  inheritedProfile,
  suppliedNames,
  variable,
  type VariableNames,
  variableNames,
} from "./environment.ts";
export type { Integration, SecretReference } from "./integration.ts";
export { CATALOG_FILE, MAX_CONFIG_BYTES, openInScope, type Scope, type ScopeName } from "./scope.ts";
export { readScopeVoice, readVoiceSettings, shadowVoice, type VoiceSettings } from "./voice-settings.ts";
export { DEFAULT_APP_NAME, openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.ts";
export { processHome } from "./process-home.ts";
