export { brokenCause, isAgentFileName, parseAgentFile, verdictOn } from "./agent-file.ts";
export { isLimitKey, namesIn } from "./agent-limits.ts";
export { Collection, type Inventory, type LeftCause, type Member } from "./collection.ts";
export { collectionSource, sourceOver } from "./collection-source.ts";
export {
  type Declaration,
  type FolderDeclaration,
  type GitDeclaration,
  parseDeclarations,
  readDeclarations,
} from "./declarations.ts";
export {
  type FetchedFiles,
  fetchedFiles,
  INDEX_FILE,
  type IndexEntry,
  LABELS_FILE,
  openFetched,
  repositoryName,
  type StoreIndex,
  storeOf,
} from "./fetched-files.ts";
export { folderFiles, pastLimit, singleFile } from "./folder-files.ts";
export {
  isAgents,
  isFolderFile,
  isLitter,
  isReadme,
  MAX_COLLECTION_BYTES,
  MAX_DEPTH,
  MAX_ENTRIES,
  stemOf,
} from "./lay-out.ts";
export {
  acceptanceOf,
  isAccepted,
  notInstalled,
  openCollection,
  type Opened,
  reachFolder,
} from "./open-collection.ts";
export type { Agent } from "./read-agent.ts";
