import { basename, dirname } from "node:path";
import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import type { Explanation, Resolution, TraceEntry } from "@po-profiles/profile-runtime";
import { homePath, shortPath } from "./print.ts";
import { toolsOf } from "./render-persona.ts";
import { paint, type Style } from "./style.ts";
import { type Cell, table } from "./table.ts";

type Stage = TraceEntry["stage"];

const STAGES: readonly Stage[] = ["persona", "env", "model", "prefill"];
const STYLES: Readonly<Record<TraceEntry["outcome"], Style>> = {
  won: "green",
  shadowed: "yellow",
  skipped: "dim",
  failed: "red",
};

/** A block for each stage: its answer, then what it considered. The columns line up across the blocks. */
export function renderExplanation({ repository, resolution, trace }: Explanation): string[] {
  const blocks = STAGES.map((stage) => ({ stage, entries: trace.filter((entry) => entry.stage === stage) }))
    .filter(({ stage, entries }) => entries.length > 0 || (resolution !== null && stage !== "env"))
    .map(({ stage, entries }) => ({
      stage,
      entries,
      rows: [...rowsOf(stage, entries), ...(stage === "persona" ? limitRows(resolution) : [])],
    }));
  const lines = table(
    blocks.flatMap(({ rows }) => rows),
    "  ",
  );
  return [
    repository
      ? `${heading("repository", homePath(repository.path))}  ${paint("dim", `(${repository.reason})`)}`
      : heading("repository", "none"),
    ...blocks.flatMap(({ stage, entries, rows }) => [
      "",
      heading(stage, resolution ? answerOf(stage, resolution) : answerSoFar(stage, entries)),
      ...lines.splice(0, rows.length),
    ]),
  ];
}

function heading(subject: string, answer: string): string {
  return paint("bold", `${subject.padEnd(10)}  ${escapeLine(answer)}`.trimEnd());
}

function limitRows(resolution: Resolution | null): Cell[][] {
  const allows = resolution?.persona?.allows;
  return allows && Object.values(allows).includes(false) ? [[["tools", "yellow"], toolsOf(allows)]] : [];
}

function answerOf(stage: Stage, { persona, model, prefill }: Resolution): string {
  if (stage === "env") return "";
  if (stage === "model") return model ? `${model.id} (${model.backend}, ${model.model})` : "none";
  if (stage === "prefill")
    return prefill.status === "selected" ? `${prefill.profile.id} (${prefill.profile.name})` : prefill.status;
  if (!persona) return "none";
  return persona.displayName === persona.name ? persona.name : `${persona.name} (${persona.displayName})`;
}

function answerSoFar(stage: Stage, entries: readonly TraceEntry[]): string {
  return stage === "env" ? "" : (entries.find(({ outcome }) => outcome === "won")?.name ?? "none");
}

function rowsOf(stage: Stage, entries: readonly TraceEntry[]): Cell[][] {
  if (entries.length === 0) return [[["nothing names one", "dim"]]];
  if (stage === "env") {
    return entries.map(({ outcome, name, source, reason }) => [
      [outcome === "won" ? "applies" : "kept", STYLES[outcome]],
      name ?? "",
      outcome === "won" ? `from the ${source}` : reason,
    ]);
  }
  return [
    ...entries.filter(({ kind }) => kind !== "file").map(decisionRow),
    ...fileRows(entries.filter(({ kind }) => kind === "file")),
  ];
}

function decisionRow({ kind, outcome, name, source, path, reason }: TraceEntry): Cell[] {
  const where = path === null ? "" : shortPath(path);
  if (kind === "selector" && outcome === "won") return [["named by", "green"], source, where];
  const why = kind === "selector" ? `it names ${name ?? "none"}, but ${reason}` : reason;
  return [[outcome, STYLES[outcome]], source, where, [outcome === "won" ? "" : why, "dim"]];
}

/** One row for the files that share a folder and a fate. */
function fileRows(files: readonly TraceEntry[]): Cell[][] {
  const groups = new Map<string, { first: TraceEntry; names: string[] }>();
  for (const file of files) {
    const key = `${file.outcome} ${dirname(file.path ?? "")}`;
    const group = groups.get(key) ?? { first: file, names: [] };
    groups.set(key, group);
    group.names.push(basename(file.path ?? ""));
  }
  return [...groups.values()].map(({ first: { outcome, path, source, reason }, names }) => [
    [outcome === "won" ? "read" : "not read", STYLES[outcome]],
    names.join(", "),
    shortPath(dirname(path ?? "")),
    [outcome !== "won" ? reason : source === "extends" ? "through extends" : "", "dim"],
  ]);
}
