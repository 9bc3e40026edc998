import type { Integration, ScopeName, VoiceSettings } from "@po-profiles/profile-config";

export interface PersonaSource {
  readonly scope: ScopeName;
  readonly kind: "discovered" | "explicit";
  /** The persona's folder. */
  readonly path: string;
}

export interface Persona {
  readonly name: string;
  /** The front matter's `name`, else `name`. */
  readonly displayName: string;
  readonly description: string | null;
  /** A `data:` URL. */
  readonly icon: string | null;
  /** The configured voice, shadowed field by field by the persona's. */
  readonly voice: VoiceSettings | null;
  readonly text: string;
  /** SHA-256 of `text`, in hexadecimal. */
  readonly digest: string;
  readonly env: Readonly<Record<string, string>>;
  readonly integration: Integration | null;
  readonly source: PersonaSource;
}
