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

/** A model profile in a repository's `.po/models`. It decides where prompts and keys are sent. */
export interface ModelGrant {
  readonly kind: "model";
  readonly file: string;
  readonly definition: ModelDefinition;
}
