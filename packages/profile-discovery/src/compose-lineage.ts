import { didYouMean, type Selector } from "@po-profiles/profile-diagnostics";
import {
  appendText,
  orFault,
  PERSONA_FILES,
  type PersonaContent,
  PersonaFault,
} from "@po-profiles/persona-identity";
import type { Candidate } from "./candidate.ts";
import { pickCandidate } from "./pick-candidate.ts";
import type { ScopeIndex } from "./scope-index.ts";

const MAX_PARENTS = 8;

/** A persona's own content with that of the personas it extends. */
export interface Lineage {
  readonly own: PersonaContent;
  /** Nearest first, starting with `own`. */
  readonly chain: readonly PersonaContent[];
  readonly text: string;
}

export function composeLineage(candidate: Candidate, scope: ScopeIndex): Lineage | PersonaFault {
  return orFault(() => {
    const own = contentOf(candidate);
    const chain = [own];
    for (let child = own; child.header.extends !== undefined;) {
      child = parentOf(child, child.header.extends, chain, scope);
      chain.push(child);
    }
    const { path } = candidate.source;
    const text = chain.reduceRight((joined, content) => appendText(joined, content.text, path), "");
    if (text !== "") return { own, chain, text };
    const hint = `write some in ${PERSONA_FILES.join(", ")}; front matter is not text`;
    throw new PersonaFault("broken", { file: path, message: "the persona has no text", hint });
  });
}

function contentOf({ content, source }: Candidate): PersonaContent {
  if (content instanceof PersonaFault) throw content;
  if (content) return content;
  const message = `the folder has none of ${PERSONA_FILES.join(", ")}`;
  throw new PersonaFault("broken", { file: source.path, message, hint: "add one, with the persona's text" });
}

function parentOf(
  child: PersonaContent,
  name: string,
  chain: readonly PersonaContent[],
  scope: ScopeIndex,
): PersonaContent {
  const broken = (message: string, hint: string): PersonaFault =>
    new PersonaFault("broken", { ...child.locate(["extends"]), message, hint });

  const { winner, ignored } = pickCandidate([scope], name);
  const parent = winner ? orFault(() => contentOf(winner)) : ignored[0]?.fault;
  if (!parent) {
    const hint =
      didYouMean(name, scope.names()) ?? "a parent is declared by the same profiles.yaml as its child";
    throw broken(`extends names no ${scope.catalog.scope.name} persona`, hint);
  }
  if (parent instanceof PersonaFault) {
    const message = `a persona that it extends is broken: ${parent.problem.message}`;
    throw new PersonaFault("broken", { ...parent.problem, message });
  }
  if (chain.includes(parent)) throw broken("extends forms a cycle", "remove one of its links");
  if (chain.length > MAX_PARENTS)
    throw broken(`extends is past the limit of ${MAX_PARENTS} levels`, "shorten the chain");
  return parent;
}

/** The nearest `modelProfile` or `prefill` of a lineage, as a selector for the next stages. */
export function inherited({ chain }: Lineage, key: "modelProfile" | "prefill"): Selector {
  const content = chain.find(({ header }) => header[key] !== undefined);
  return { name: content?.header[key], source: `the persona's ${key}`, place: content?.locate([key]) };
}
