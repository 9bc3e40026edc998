import { narrow, passingCopy } from "@po-profiles/persona-identity";
import { literalValues, shadowVoice, type VoiceSettings } from "@po-profiles/profile-config";
import { digestOf } from "@po-profiles/profile-confinement";
import { deepFreeze, type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import { declarerOf, type Lineage } from "./compose-lineage.ts";
import type { Persona, PersonaSummary } from "./persona.ts";

const NO_ENV = Object.freeze({});
const digests = new WeakMap<Persona, string>();

// Few callers read the digest. The others would wait for the hashing, and for Node to load its crypto module.
const DIGEST: PropertyDescriptor = {
  enumerable: true,
  get(this: Persona): string {
    const digest = digests.get(this) ?? digestOf(passingCopy(this.text));
    digests.set(this, digest);
    return digest;
  },
};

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
  const { own, text } = lineage;
  const entry = withEntry ? own.offer.entry : undefined;
  const persona = Object.assign(summarise(lineage, selector), {
    icon: own.content.icon,
    voice: shadowVoice(voice, own.content.header.voice),
    text,
    env: entry?.env ?? NO_ENV,
    integration: entry?.integration ?? null,
  });
  for (const value of Object.values(persona)) deepFreeze(value);
  return Object.freeze(Object.defineProperty(persona, "digest", DIGEST) as Persona);
}

/** The warnings about what a persona is made of. A parent's icon is no part of it. */
export function lineageWarnings({ own, chain }: Lineage): Diagnostic[] {
  const { entry } = own.offer;
  return [
    ...own.content.warnings,
    ...chain
      .slice(1)
      .flatMap(({ content }) => content.warnings.filter(({ code }) => code !== "icon-dropped")),
    ...(entry ? literalValues(entry).map((problem) => warning("env-literal", problem)) : []),
  ];
}
