import type * as Schema from "../generated/profiles.js";

type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

/** A persona's binding to a secret provider: identifiers only. */
export type Integration = Frozen<Schema.Integration>;
export type SecretReference = Frozen<Schema.SecretReference>;
