import type { ScopeName, Workspace } from "@po-profiles/profile-config";
import type { Diagnostic, Fault } from "@po-profiles/profile-diagnostics";
import type { Located } from "@po-profiles/profile-formats";
import type { ModelDefinition, ModelGrant } from "./model-profile.ts";

/** A valid definition, and where its keys are. */
export interface Found extends Located<ModelDefinition> {
  /** Null for a profile that is in no file. */
  readonly file: string | null;
}

/** One file of a layer, or one definition in memory. */
export interface Offer {
  /** Null where the file is broken. `errors` then says how. */
  readonly found: Found | null;
  readonly errors: readonly Diagnostic[];
}

/** What a layer holds, as plain values. No method reads a file. */
export interface LayerContents {
  /** Why the source, or a file of it, could not be read. */
  readonly unreadable: readonly Fault[];
  readonly warnings: readonly Diagnostic[];
  /** Each offer that defines the id or, being broken, seems meant to. */
  readonly offersFor: (id: string) => readonly Offer[];
  /** For an id that it lacks, the definitions that were probably meant to have it. */
  readonly nearMisses: (id: string) => readonly Found[];
  readonly offers: () => Promise<readonly Offer[]>;
}

/** One place that model profiles come from. It reads, at most once, and decides nothing. */
export interface Layer {
  readonly name: "in-memory" | "configured" | "fallback" | "built-in";
  readonly path: string | null;
  /** Whose definitions these are, which decides what a repository needs approved. The built-in ones are nobody's. */
  readonly scope: ScopeName | undefined;
  /** Set where the layer is empty only because the host did not ask for it. It says how to ask. */
  readonly withheld?: string;
  /** Rejects only for a passing fault or an abort. */
  readonly open: () => Promise<LayerContents>;
}

/** What the model stage is given for one call. */
export interface ModelStage {
  readonly workspace: Pick<Workspace, "report" | "pacer">;
  /** Highest first. */
  readonly layers: readonly Layer[];
  readonly isApproved: (grant: ModelGrant) => boolean;
}

export function memoryContents(definitions: readonly ModelDefinition[]): LayerContents {
  const byId = new Map<string, Offer[]>(
    definitions.map((value) => [
      value.id,
      [{ found: { value, file: null, locate: () => ({}) }, errors: [] }],
    ]),
  );
  return {
    unreadable: [],
    warnings: [],
    offersFor: (id) => byId.get(id) ?? [],
    nearMisses: () => [],
    offers: () => Promise.resolve([...byId.values()].flat()),
  };
}

/** The ids that a layer's valid files define, each once. */
export async function idsIn(layer: Layer): Promise<Set<string>> {
  const offers = await (await layer.open()).offers();
  return new Set(offers.flatMap(({ found }) => found?.value.id ?? []));
}

/** Reads and parses every layer now, so that no later call touches a file. */
export async function holdModels(layers: readonly Layer[]): Promise<void> {
  for (const layer of layers) await (await layer.open()).offers();
}
