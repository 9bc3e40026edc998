export { askForPersonaGrants, checkPersonas } from "./check-personas.ts";
export { AGENTS_FOLDER } from "./confine-entries.ts";
export { listPersonas, type PersonaList } from "./list-personas.ts";
export type { Persona, PersonaSource } from "./persona.ts";
export type { DefaultGrant, EntryGrant, FolderGrant, PersonaGrant } from "./grants.ts";
export type { PersonaStage } from "./persona-stage.ts";
export { type SelectedPersona, selectPersona } from "./select-persona.ts";
export { listPersonaNames, type ScopeSurvey, surveyScope } from "./survey-scope.ts";
export type { Asked, Offer, Source } from "./source.ts";
