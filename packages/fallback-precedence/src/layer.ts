import type { ProfileError } from "@po-profiles/profile-diagnostics";
import type { Located } from "@po-profiles/profile-formats";
import type { ModelDefinition } from "./model-profile.ts";

/** A definition that a layer has for an id. */
export interface Found extends Located<ModelDefinition> {
  /** Null for a profile that is in no file. */
  readonly file: string | null;
}

export interface LayerContents {
  /** Null only where the id is absent. Anything wrong with what may be its definition is thrown. */
  readonly find: (id: string) => Found | null;
  /** A file that is named after the id, but whose own id is a slip away from it: an override that does not apply. */
  readonly nearMiss: (id: string) => Found | undefined;
  /** Every id that the layer defines or, by a broken file, seems to. */
  readonly ids: () => string[];
  /** What is wrong with each of its files. */
  readonly faults: () => ProfileError[];
}

export interface Layer {
  readonly name: "in-memory" | "configured" | "fallback" | "built-in";
  readonly path: string | null;
  /** Its definitions are a repository's, and need approval. */
  readonly isRepository: boolean;
  /** Reads the layer, at most once in a call. */
  readonly open: () => Promise<LayerContents>;
}

export function memoryContents(definitions: readonly ModelDefinition[]): LayerContents {
  return {
    find: (id) => {
      const value = definitions.find((definition) => definition.id === id);
      return value ? { value, file: null, locate: () => ({}) } : null;
    },
    nearMiss: () => undefined,
    ids: () => definitions.map(({ id }) => id),
    faults: () => [],
  };
}
