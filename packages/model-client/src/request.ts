import type { ModelProfile } from "@po-profiles/fallback-precedence";
import type { Diagnostic, Place } from "@po-profiles/profile-diagnostics";

export interface Message {
  readonly role: "user" | "assistant";
  readonly content: string;
}

export interface Prompt {
  /** What the user says now. It must not be blank. */
  readonly text: string;
  /** The earlier turns, oldest first, without the example. */
  readonly history?: readonly Message[] | undefined;
  /** A model profile's id. It yields to the request's, and comes before the persona's. */
  readonly defaultProfile?: string | null | undefined;
  /** Where a prompt file sets `defaultProfile`, for an error to point at. */
  readonly defaultProfileAt?: Place | undefined;
}

/** All that a model call needs but the key. It is deeply frozen, and survives a trip through JSON. */
export interface PreparedRequest {
  readonly model: ModelProfile;
  /** The persona's text. */
  readonly system: string | null;
  /** The example, the history, then the prompt. */
  readonly messages: readonly Message[];
  /** Warnings about what was read. They are not sent. */
  readonly diagnostics: readonly Diagnostic[];
}
