import { approvalProblem, type Catalog, type CatalogEntry, shadowVoice } from "@po-profiles/profile-config";
import { digestOf } from "@po-profiles/profile-confinement";
import { deepFreeze, type Problem } from "@po-profiles/profile-diagnostics";
import { ALL_TOOLS, allowsOf, isHostsOwn, loadIcon, narrow } from "@po-profiles/persona-identity";
import type { Candidate } from "./candidate.ts";
import type { Lineage } from "./compose-lineage.ts";
import type { Personas } from "./open-personas.ts";
import type { Persona } from "./persona.ts";
import type { PersonaStage } from "./persona-stage.ts";

export interface BuiltPersona {
  readonly persona: Persona;
  /** Set where the entry's `env` and `integration` are left out, because they await approval. */
  readonly withheld: Problem | null;
}

export function buildPersona(
  personas: Personas,
  candidate: Candidate,
  { own, chain, text }: Lineage,
): BuiltPersona {
  const { report } = personas.stage.workspace;
  for (const { warnings } of chain) report.add(warnings);
  const withheld =
    candidate.entry && unapprovedEntry(personas.stage, personas.scopeOf(candidate).catalog, candidate.entry);
  const entry = withheld ? null : candidate.entry;
  const persona: Persona = {
    name: candidate.name,
    selector: candidate.name,
    modelProfile: chain.find(({ header }) => header.modelProfile)?.header.modelProfile ?? null,
    prefill: chain.find(({ header }) => header.prefill)?.header.prefill ?? null,
    allows: chain
      .map(({ header }) => header["tools"] as string[] | undefined)
      .map((tools) => (tools === undefined || isHostsOwn(tools) ? ALL_TOOLS : allowsOf(tools)))
      .reduce(narrow),
    meta: own.header["tools"] === undefined ? {} : { tools: own.header["tools"] },
    displayName: own.header.name?.trim() ?? candidate.name,
    description: own.header.description?.trim() ?? null,
    icon: loadIcon(own, report),
    voice: shadowVoice(personas.voice, own.header.voice),
    text,
    digest: digestOf(text),
    env: entry?.env ?? {},
    integration: entry?.integration ?? null,
    source: candidate.source,
  };
  return { persona: deepFreeze(persona), withheld };
}

export function unapprovedEntry(
  stage: PersonaStage,
  { scope, file }: Catalog,
  entry: CatalogEntry,
): Problem | null {
  if (scope.name !== "repository") return null;
  const { name, env, integration, place } = entry;
  const asked = [Object.keys(env).length > 0 && "env", integration && "an integration"].filter(Boolean);
  if (asked.length === 0 || stage.isApproved({ kind: "entry", file, profile: name, env, integration }))
    return null;
  return approvalProblem(`the repository's entry "${name}" sets ${asked.join(" and ")}`, place());
}
