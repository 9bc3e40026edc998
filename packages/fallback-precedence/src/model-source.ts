import type { FileSystem } from "@po-profiles/profile-confinement";
import type { ModelDefinition } from "./model-profile.ts";

/** A folder of YAML files at any depth, one file, or texts by path, as a bundler embeds them. */
export type ModelSource = { readonly optional?: boolean } & (
  | { readonly dir: string; readonly fs?: FileSystem }
  | { readonly file: string; readonly fs?: FileSystem }
  | { readonly files: Readonly<Record<string, string>>; readonly root?: string }
);

export interface ModelOptions {
  /** In-memory profiles: the highest layer. */
  readonly profiles?: readonly ModelDefinition[];
  /** The operator's profiles. Null means none. Default: `~/.po/models`, which may be absent. */
  readonly configured?: ModelSource | null;
  /** The application's profiles. Null means none. Default: `<repoRoot>/.po/models`, which may be absent. */
  readonly fallback?: ModelSource | null;
}
