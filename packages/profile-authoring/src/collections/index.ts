export { addCollection, type AddedCollection, type AddOptions } from "./add-collection.ts";
export type { CollectionOptions } from "./collection-call.ts";
export type { PersonaChange } from "./compare-collections.ts";
export type { Left } from "./count-left.ts";
export {
  listCollections,
  type ListedCollection,
  removeCollection,
  type RemovedCollection,
} from "./declared-collections.ts";
export { importAgents, type ImportedAgent, type ImportOptions, type ImportResult } from "./import-agents.ts";
export {
  installCollections,
  type InstalledCollection,
  type InstallOptions,
  type PinnedCollection,
} from "./install-collections.ts";
export {
  type CollectionUpdate,
  updateCollections,
  type UpdatedCollection,
  type UpdateOptions,
} from "./update-collections.ts";
