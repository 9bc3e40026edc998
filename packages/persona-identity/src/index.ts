export { appendText } from "./append-text.ts";
export { loadIcon } from "./load-icon.ts";
export { orFault, PersonaFault } from "./persona-fault.ts";
export {
  isExactSpelling,
  isMarkdown,
  MAX_PERSONA_FILE_BYTES,
  PERSONA_FILES,
  personaFilesIn,
  PROFILE_FILE,
} from "./persona-files.ts";
export {
  type PersonaContent,
  type PersonaFolder,
  readPersonaFolder,
  unreadMarkdown,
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
