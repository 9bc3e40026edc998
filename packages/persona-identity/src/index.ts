export { iconFromFile } from "./icon.ts";
export { parseFrontMatter } from "./parse-front-matter.ts";
export {
  cleanText,
  joinTexts,
  MAX_PERSONA_FILE_BYTES,
  passingCopy,
  type PersonaContent,
  type PersonaHeader,
} from "./persona-content.ts";
export { isDefinitionName, type PersonaDefinition, readDefinition } from "./persona-definition.ts";
export { isExactSpelling, isMarkdown, PERSONA_FILES, personaFilesIn, PROFILE_FILE } from "./persona-files.ts";
export {
  hasHeader,
  isUnreadable,
  listPersonaFolder,
  noPersonaFiles,
  type PersonaFolder,
  readPersona,
  readPersonaFolder,
  readProfileHeader,
} from "./read-persona-folder.ts";
export {
  ALL_TOOLS,
  type Allows,
  allowsOf,
  isHostsOwn,
  kindOfTool,
  narrow,
  toolNames,
} from "./tool-limits.ts";
