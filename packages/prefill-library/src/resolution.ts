import type { Failed } from "./diagnostic.ts";
import type { ProfileSnapshot } from "./manifest.ts";

export type ProfileChoice =
  | { readonly kind: "unset" }
  | { readonly kind: "off" }
  | { readonly kind: "profile"; readonly profileId: string };

export type ProfileEnvironment = Readonly<Record<string, string | undefined>>;

/** A model as the host's registry names it. */
export interface HostModel {
  readonly provider: string;
  readonly id: string;
}

export type SelectedExample<Source> = { readonly status: "selected"; readonly profile: ProfileSnapshot } & (
  | { readonly source: Source }
  | { readonly source: "binding"; readonly bindingId: string }
);

export type NoExample =
  | {
      readonly status: "off";
      readonly source: "choice" | "environment";
      readonly retainedProfileId: string | null;
    }
  | { readonly status: "none" };

export type ProfileResolution = SelectedExample<"choice" | "default"> | NoExample | Failed;

/** The result of the prefill stage, where a persona may name the example and a failure is thrown. */
export type PrefillResolution = SelectedExample<"choice" | "persona" | "default"> | NoExample;
