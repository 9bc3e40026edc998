import type { Allows } from "@po-profiles/persona-identity";
import type { Integration, ScopeName, VoiceSettings } from "@po-profiles/profile-config";

export interface PersonaSource {
  readonly scope: ScopeName;
  readonly kind: "discovered" | "explicit" | "collection";
  /** The persona's folder or file. For an application's it is a label, such as `personas[0]/ada`. */
  readonly path: string;
}

/** What a list or a picker needs of a persona. */
export interface PersonaSummary {
  readonly name: string;
  /** What selects exactly this persona again: its name, with its scope if it is hidden, and its full path in a collection. */
  readonly selector: string;
  /** The front matter's `name`, else `name`. */
  readonly displayName: string;
  readonly description: string | null;
  /** The ids that it names, or inherits. */
  readonly modelProfile: string | null;
  readonly prefill: string | null;
  readonly allows: Allows;
  /** The keys of its front matter that are not ours, and `tools` as it is written. */
  readonly meta: Readonly<Record<string, unknown>>;
  readonly source: PersonaSource;
}

export interface Persona extends PersonaSummary {
  /** A `data:` URL. */
  readonly icon: string | null;
  /** The configured voice, shadowed field by field by the persona's. */
  readonly voice: VoiceSettings | null;
  readonly text: string;
  /** SHA-256 of `text`, in hexadecimal. */
  readonly digest: string;
  readonly env: Readonly<Record<string, string>>;
  readonly integration: Integration | null;
}
