export { appendText } from "./append-text.ts";
export { loadIcon } from "./load-icon.ts";
export { orFault, PersonaFault } from "./persona-fault.ts";
export {
  isExactSpelling,
  isMarkdown,
  MOST_PERSONA_FILE_BYTES,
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
export { splitFrontMatter } from "./split-front-matter.ts";
export { MOST_HEADER_BYTES } from "./parse-front-matter.ts";
