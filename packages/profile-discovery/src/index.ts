export { type ApplicationPersonas, indexDefinitions } from "./application-source.ts";
export { checkPersonas, personaGrants } from "./check-personas.ts";
export { discoverPersonas, type DiscoveryOptions, resolvePersona } from "./discover-personas.ts";
export { AGENTS_FOLDER } from "./disk/entry-source.ts";
export { type ScopeSurvey, surveyScope } from "./disk/scope-sources.ts";
export type {
  CollectionGrant,
  DefaultGrant,
  EntryGrant,
  ExtendGrant,
  FolderGrant,
  HideGrant,
  IsApproved,
  PersonaGrant,
} from "./grants.ts";
export { listPersonaNames, listPersonas, findPersonas, type PersonaList } from "./list-personas.ts";
export { loadedSource, type PersonaLoader } from "./loaded-source.ts";
export {
  holdPersonas,
  labelled,
  type PersonaOptions,
  personaSources,
  type PersonaStage,
  type PersonaWiring,
} from "./open-personas.ts";
export type { Persona, PersonaSource, PersonaSummary } from "./persona.ts";
export { searcher } from "./searcher.ts";
export { type SelectedPersona, selectPersona } from "./select-persona.ts";
export type { Asked, Labels, Offer, Reading, Source } from "./source.ts";
