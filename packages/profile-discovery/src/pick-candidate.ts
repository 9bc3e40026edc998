import { type Diagnostic, type Report, type TraceEntry, warning } from "@po-profiles/profile-diagnostics";
import { PersonaFault } from "@po-profiles/persona-identity";
import type { Candidate } from "./candidate.ts";
import { holdsPersonaFiles } from "./discover-root.ts";
import type { ScopeIndex } from "./scope-index.ts";

export interface Picked {
  /** The candidate that holds the name, broken or not. */
  readonly winner: Candidate | null;
  /** Higher candidates that are unreadable or escape. */
  readonly ignored: readonly { readonly candidate: Candidate; readonly fault: PersonaFault }[];
  /** Lower candidates, which have not been read. */
  readonly lower: readonly Candidate[];
}

/** The four passes, each put in front of the last. They are tried from the front, so only the winner's files are read. */
export function pickCandidate(scopes: readonly ScopeIndex[], name: string): Picked {
  let candidates: readonly (Candidate | null)[] = [];
  for (const scope of scopes) candidates = [...scope.discovered(name), ...candidates];
  for (const { entries } of scopes)
    if (entries.has(name)) candidates = [entries.get(name) ?? null, ...candidates];
  const ignored: Picked["ignored"][number][] = [];
  for (const [index, candidate] of candidates.entries()) {
    // An entry that cannot be looked at still holds its name.
    if (candidate === null) break;
    const content = candidate.entry ? undefined : candidate.content;
    if (content === null) continue;
    if (content instanceof PersonaFault && content.kind === "unreadable")
      ignored.push({ candidate, fault: content });
    else
      return {
        winner: candidate,
        ignored,
        lower: candidates.slice(index + 1).filter((lower) => lower !== null),
      };
  }
  return { winner: null, ignored, lower: [] };
}

/** Warns of what a pick passed over: ignored candidates, and losers among the roots of the winner's file. */
export function reportPick({ winner, ignored, lower }: Picked, report: Report): void {
  for (const { candidate, fault } of ignored) {
    report.add([ignoredPersona(candidate, fault)]);
    report.trace?.push(traced(candidate, "skipped", fault.problem.message));
  }
  if (!winner) return;
  for (const loser of lower) {
    if (winner.entry || loser.source.scope !== winner.source.scope || !isRival(loser, winner)) continue;
    report.add([
      warning("persona-shadowed", {
        file: loser.source.path,
        message: `persona "${loser.name}" is shadowed by ${winner.source.path}, in a later root`,
        hint: "rename one of the two folders, or give this one an entry under another name",
      }),
    ]);
  }
}

export function ignoredPersona({ name }: Candidate, { problem }: PersonaFault): Diagnostic {
  return warning("persona-ignored", {
    ...problem,
    message: `persona "${name}" is ignored: ${problem.message}`,
  });
}

export function tracePick({ winner, lower }: Picked, fault: PersonaFault | null, trace: TraceEntry[]): void {
  if (!winner) return;
  trace.push(
    traced(winner, fault ? "failed" : "won", fault?.problem.message ?? "the highest pass that has the name"),
  );
  for (const loser of lower.filter((candidate) => isRival(candidate, winner))) {
    const reason = passOf(loser) === passOf(winner) ? "a later root wins" : `a ${passOf(winner)} wins`;
    trace.push(traced(loser, "shadowed", reason));
  }
}

/** One folder that two roots reach, or that an entry names, is no rival of itself. */
function isRival(loser: Candidate, winner: Candidate): boolean {
  return holdsPersonaFiles(loser) && (loser.entry !== null || realPathOf(loser) !== realPathOf(winner));
}

function realPathOf({ listing }: Candidate): string | undefined {
  return listing instanceof PersonaFault ? undefined : listing?.folder.realPath;
}

function passOf({ source }: Candidate): string {
  return `${source.scope} ${source.kind === "explicit" ? "entry" : "root"}`;
}

function traced(candidate: Candidate, outcome: TraceEntry["outcome"], reason: string): TraceEntry {
  const { name, source } = candidate;
  return {
    stage: "persona",
    kind: "candidate",
    outcome,
    name,
    source: passOf(candidate),
    path: source.path,
    reason,
  };
}
