import { join } from "node:path";
import {
  error,
  failure,
  ProfileError,
  select,
  type Selector,
  throwIfAny,
  type TraceEntry,
  warning,
} from "@po-profiles/profile-diagnostics";
import { type PersonaContent, PersonaFault, unreadMarkdown } from "@po-profiles/persona-identity";
import { buildPersona } from "./build-persona.ts";
import { inherited, type Lineage } from "./compose-lineage.ts";
import { defaultSelectors, type PersonaSelector, unapprovedDefault, unknownName } from "./default-profile.ts";
import { brokenPersona, openPersonas, type Personas } from "./open-personas.ts";
import { reportPassedOver } from "./passed-over.ts";
import type { Persona } from "./persona.ts";
import type { PersonaStage } from "./persona-stage.ts";
import { pickCandidate, reportPick, tracePick } from "./pick-candidate.ts";

/** The persona, and what it asks of the later stages. */
export interface SelectedPersona {
  readonly persona: Persona;
  /** What its own folder says, for making a copy. */
  readonly content: PersonaContent;
  readonly modelProfile: Selector;
  readonly prefill: Selector;
}

/**
 * The persona stage. To `run` a persona needs every approval; to `inspect` one, what awaits approval is
 * left out with a warning. Null where nothing names a persona.
 */
export async function selectPersona(
  stage: PersonaStage,
  requested: string | null | undefined,
  purpose: "run" | "inspect",
): Promise<SelectedPersona | null> {
  const { exportedProfile, variables, report } = stage.workspace;
  const given: PersonaSelector[] = [
    { name: requested, source: "the request" },
    { name: exportedProfile, source: variables.profile },
  ];
  // "No persona" needs no file, so it works while a catalog is broken.
  const isNone = given.find(({ name }) => name !== undefined)?.name === null;
  const personas = isNone ? null : await openPersonas(stage, "one");
  const selector = select("persona", [...given, ...(personas ? defaultSelectors(personas) : [])], report);
  if (!personas || typeof selector?.name !== "string") return null;
  return loadSelected(personas, selector.name, selector, purpose);
}

async function loadSelected(
  personas: Personas,
  name: string,
  selector: PersonaSelector,
  purpose: "run" | "inspect",
): Promise<SelectedPersona> {
  const { report } = personas.stage.workspace;
  // A folder that may not be read yet could hold the winner.
  throwIfAny(
    personas.scopes.flatMap(({ pending }) => pending.map((problem) => error("approval-required", problem))),
  );

  const pick = pickCandidate(personas.scopes, name);
  reportPick(pick, report);
  const { winner } = pick;
  if (!winner) {
    await reportPassedOver(personas);
    throw failure("profile-not-found", unknownName(personas, name, selector));
  }
  const lineage = personas.lineageOf(winner);
  if (report.trace) tracePick(pick, lineage instanceof PersonaFault ? lineage : null, report.trace);
  if (lineage instanceof PersonaFault) throw new ProfileError([brokenPersona(winner, lineage)]);
  if (report.trace) traceFiles(lineage, report.trace);

  const unapproved = unapprovedDefault(personas, selector, winner);
  if (unapproved) throw failure("approval-required", unapproved);
  const { persona, withheld } = buildPersona(personas, winner, lineage);
  if (withheld && purpose === "run") throw failure("approval-required", withheld);
  if (withheld) report.add([warning("approval-required", withheld)]);
  return {
    persona,
    content: lineage.own,
    modelProfile: inherited(lineage, "modelProfile"),
    prefill: inherited(lineage, "prefill"),
  };
}

function traceFiles({ own, chain }: Lineage, trace: TraceEntry[]): void {
  for (const content of chain.toReversed()) {
    const source = content === own ? "its folder" : "extends";
    const add = (name: string, outcome: TraceEntry["outcome"], reason: string): void => {
      trace.push({
        stage: "persona",
        kind: "file",
        outcome,
        name,
        source,
        path: join(content.source.path, name),
        reason,
      });
    };
    for (const name of content.read) add(name, "won", "part of the text");
    if (content !== own) continue;
    for (const name of unreadMarkdown(own)) add(name, "skipped", "not a persona file, and not under include");
  }
}
