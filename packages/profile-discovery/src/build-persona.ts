import { narrow } from "@po-profiles/persona-identity";
import { literalValues, shadowVoice, type VoiceSettings } from "@po-profiles/profile-config";
import { digestOf, digestOfParts } from "@po-profiles/profile-confinement";
import { deepFreeze, type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import { declarerOf, type Lineage, textsOf } from "./compose-lineage.ts";
import type { Persona, PersonaSummary } from "./persona.ts";

export function summarise(lineage: Lineage, selector: string): PersonaSummary {
  const { offer, content } = lineage.own;
  return {
    name: offer.name,
    selector,
    displayName: content.header.name?.trim() ?? offer.name,
    description: content.header.description?.trim() || null,
    modelProfile: declarerOf(lineage, "modelProfile")?.content.header.modelProfile ?? null,
    prefill: declarerOf(lineage, "prefill")?.content.header.prefill ?? null,
    allows: lineage.chain.map((link) => link.content.allows).reduce(narrow),
    meta: content.meta,
    source: offer.source,
  };
}

/** `withEntry` is false while the entry's `env` and `integration` await approval. */
export function buildPersona(
  lineage: Lineage,
  selector: string,
  voice: VoiceSettings | null,
  withEntry: boolean,
): Persona {
  const { own, chain, text } = lineage;
  const entry = withEntry ? own.offer.entry : undefined;
  return deepFreeze(
    Object.assign(summarise(lineage, selector), {
      icon: own.content.icon,
      voice: shadowVoice(voice, own.content.header.voice),
      text,
      // Hashing the joined text would give each child a copy of its parent's.
      digest: chain.length === 1 ? digestOf(text) : digestOfParts(textsOf(chain), "\n\n"),
      env: entry?.env ?? {},
      integration: entry?.integration ?? null,
    }),
  );
}

/** The warnings about what a persona is made of. A parent's icon is no part of it. */
export function lineageWarnings({ own, chain }: Lineage): Diagnostic[] {
  const { entry } = own.offer;
  return [
    ...chain.flatMap((link) =>
      link.content.warnings.filter(({ code }) => link === own || code !== "icon-dropped"),
    ),
    ...(entry ? literalValues(entry).map((problem) => warning("env-literal", problem)) : []),
  ];
}
