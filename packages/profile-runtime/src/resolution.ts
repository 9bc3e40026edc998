import type { ModelProfile } from "@po-profiles/fallback-precedence";
import type { Message } from "@po-profiles/model-client";
import type { HostModel, PrefillResolution, ProfileChoice } from "@po-profiles/prefill-library";
import type { Diagnostic, ProfileError, TraceEntry } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
}

export interface ResolveRequest extends CallOptions {
  /** A persona's name or selector, or null for none. Default: `PO_PROFILE`, the user's choice for the project, then the defaults. */
  readonly profile?: string | null | undefined;
  /** A model profile's id, or null for none. Default: the persona's `modelProfile`. */
  readonly modelProfile?: string | null | undefined;
  /** The model that the host itself selected, for prefill bindings to match. */
  readonly hostModel?: HostModel | null | undefined;
  readonly prefill?: ProfileChoice | undefined;
}

/** Who the agent is, which model it runs on, and which example opens the conversation. Deeply frozen. */
export interface Resolution {
  readonly persona: Persona | null;
  readonly model: ModelProfile | null;
  readonly prefill: PrefillResolution;
  /** The example's two turns, or none. It is typed as the SDKs take it, and frozen all the same. */
  readonly messages: Message[];
  /** Warnings about what this answer read. */
  readonly diagnostics: readonly Diagnostic[];
}

export type Explanation = {
  /** The repository's root, and why it is that folder. */
  readonly repository: { readonly path: string; readonly reason: string } | null;
  readonly trace: readonly TraceEntry[];
} & (
  | { readonly resolution: Resolution; readonly error: null }
  | { readonly resolution: null; readonly error: ProfileError }
);

export interface WatchEvent {
  /** The last good resolution, which a broken edit leaves in place. Null only if there has been none. */
  readonly resolution: Resolution | null;
  readonly error: ProfileError | null;
}
