import type { ModelProfile } from "@po-profiles/fallback-precedence";
import type { HostModel, PrefillResolution, ProfileChoice } from "@po-profiles/prefill-library";
import type { Diagnostic, ProfileError, TraceEntry } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";

export interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface ResolveRequest extends CallOptions {
  /** A persona's name, or null for none. Default: `PO_PROFILE`, then the repository's default, then the personal one. */
  readonly profile?: string | null;
  /** A model profile's id, or null for none. Default: the persona's `modelProfile`. */
  readonly modelProfile?: string | null;
  /** The model that the host itself selected, for prefill bindings to match. */
  readonly hostModel?: HostModel | null;
  readonly prefill?: ProfileChoice;
}

/** Who the agent is, which model it runs on, and which example opens the conversation. Deeply frozen. */
export interface Resolution {
  readonly persona: Persona | null;
  readonly model: ModelProfile | null;
  readonly prefill: PrefillResolution;
  /** Warnings about what this answer read. */
  readonly diagnostics: readonly Diagnostic[];
}

export type Explanation = { readonly trace: readonly TraceEntry[] } & (
  | { readonly resolution: Resolution; readonly error: null }
  | { readonly resolution: null; readonly error: ProfileError }
);

export interface WatchEvent {
  /** The last good resolution, which a broken edit leaves in place. Null only if there has been none. */
  readonly resolution: Resolution | null;
  readonly error: ProfileError | null;
}
