import type { EmbeddedFiles, FileSystem } from "@po-profiles/profile-confinement";
import type { ModelProfileDocument } from "../generated/model-profile.js";

export const BACKENDS = ["anthropic", "openai"] as const;
export type Backend = (typeof BACKENDS)[number];

type CamelCase<Key> = Key extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Key;

/** A model profile as written, with camelCase keys. Its backend is judged only when it is looked up. */
export type ModelDefinition = {
  readonly [Key in keyof ModelProfileDocument as CamelCase<Key>]: ModelProfileDocument[Key];
};

export interface ModelProfile extends ModelDefinition {
  readonly backend: Backend;
}

/** A folder of YAML files at any depth, one file, or texts by path, as a bundler embeds them. */
export type ModelSource = { readonly optional?: boolean | undefined } & (
  | { readonly dir: string; readonly fs?: FileSystem | undefined }
  | { readonly file: string; readonly fs?: FileSystem | undefined }
  | { readonly files: EmbeddedFiles; readonly root?: string | undefined }
);

/** A definition that a program gives, in which a field that is not required may be `undefined`. */
type GivenDefinition = Pick<ModelDefinition, "id" | "backend" | "model"> & {
  readonly [Key in keyof ModelDefinition]: ModelDefinition[Key] | undefined;
};

export interface ModelOptions {
  /** In-memory profiles: the highest layer. */
  readonly profiles?: readonly GivenDefinition[] | undefined;
  /** The operator's profiles. Null means none. Default: `~/.po/models`, which may be absent. */
  readonly configured?: ModelSource | null | undefined;
  /** The application's profiles. Null means none. Default: each `.po/models` of the repository. */
  readonly fallback?: ModelSource | null | undefined;
  /** False leaves out the built-in profiles. */
  readonly builtIn?: boolean | undefined;
}

/** What a repository needs approved before it decides where prompts and keys are sent. */
export type ModelGrant =
  /** A model profile in one of its `.po/models`. */
  | { readonly kind: "model"; readonly file: string; readonly definition: ModelDefinition }
  /** One of its personas chooses a model profile that is the user's or built in. */
  | { readonly kind: "model-use"; readonly file: string; readonly id: string };
