import type {
  CollectionUpdate,
  ImportedAgent,
  ImportResult,
  Left,
  PersonaChange,
} from "@po-profiles/profile-authoring";
import { escapeBody, escapeLine } from "@po-profiles/profile-runtime/adapter";
import { count, shortPath } from "./print.ts";
import { paint, type Style } from "./style.ts";
import { type Cell, table } from "./table.ts";

const CHANGES = { added: "green", removed: "red", changed: "yellow" } as const;
const DIFF_STYLES: Readonly<Record<string, Style>> = { "+": "green", "-": "red", "@": "dim" };

export function short(commit: string): string {
  return commit.slice(0, 7);
}

/** One line for each cause, with one file as an example. */
export function renderLeft(left: readonly Left[], shorten = (path: string): string => path): string[] {
  const total = left.reduce((sum, { paths }) => sum + paths.length, 0);
  const rows = left.map(({ reason, paths }): Cell[] => [
    String(paths.length).padStart(String(total).length),
    reason,
    [`${shorten(paths[0] ?? "")}${paths.length > 1 ? ", …" : ""}`, "dim"],
  ]);
  return total === 0 ? [] : [`Left ${count(total, "file")}:`, ...table(rows, "  ")];
}

/** The diffs come first and the warnings last, so that what matters most stands next to the question. */
export function renderUpdate({ name, commit, latest, changes, isCompared }: CollectionUpdate): string[] {
  const ofKind = (kind: string): PersonaChange[] => changes.filter(({ change }) => change === kind);
  const kinds = Object.keys(CHANGES);
  const summary = kinds.flatMap((kind) => (ofKind(kind).length > 0 ? `${ofKind(kind).length} ${kind}` : []));
  const alerts = changes.flatMap(({ name: persona, widened, hidden }) => [
    ...(widened.length > 0 ? [`${persona} has wider tool limits: it gains ${widened.join(", ")}`] : []),
    ...(hidden.length > 0
      ? [
          `${persona} has new hidden characters: ${hidden.slice(0, 8).join(" ")}${hidden.length > 8 ? " …" : ""}`,
        ]
      : []),
  ]);
  return [
    ...ofKind("changed").flatMap(renderDiff),
    ...table(
      kinds.flatMap(ofKind).map(({ name: persona, change }) => [[change, CHANGES[change]], persona]),
      "  ",
    ),
    `${name} ${short(commit)} → ${short(latest)}: ${summary.join(", ") || "no persona changes"}.`,
    ...(isCompared
      ? []
      : ["The pinned commit is gone from the repository, so every persona counts as added."]),
    ...alerts.map((alert) => paint("yellow", escapeLine(alert))),
  ];
}

export function renderImport({ agents, left, editedCatalog }: ImportResult, isDryRun: boolean): string[] {
  const having = (wanted: ImportedAgent["outcome"]): ImportedAgent[] =>
    agents.filter(({ outcome }) => outcome === wanted);
  const [imported, unchanged, differing] = [having("imported"), having("unchanged"), having("differs")];
  const rows = [...unchanged, ...imported, ...differing].map(
    ({ name, outcome, path, from, clashedWith }): Cell[] => [
      [name, "bold"],
      outcome === "imported" ? "new" : [outcome, outcome === "differs" ? "yellow" : "dim"],
      shortPath(path ?? from),
      [
        outcome === "differs"
          ? `from ${shortPath(from)}`
          : clashedWith && outcome === "imported"
            ? `"${clashedWith}" is taken`
            : "",
        "dim",
      ],
    ],
  );
  const dropped = new Map<string, number>();
  for (const key of imported.flatMap(({ droppedKeys }) => droppedKeys))
    dropped.set(key, (dropped.get(key) ?? 0) + 1);
  const keys = [...dropped].map(([key, times]) => (imported.length > 1 ? `${key} (${times})` : key));
  const summary = [
    `${isDryRun ? "Would import" : "Imported"} ${count(imported.length, "persona")}`,
    ...(unchanged.length > 0 ? [`${unchanged.length} unchanged`] : []),
    ...(differing.length > 0 ? [`${differing.length} ${differing.length === 1 ? "differs" : "differ"}`] : []),
  ];
  return [
    ...table(rows),
    ...renderLeft(left, shortPath),
    ...[
      ...(keys.length > 0 ? [`Keys dropped: ${keys.join(", ")}.`] : []),
      ...(editedCatalog === null ? [] : [`Declared in ${shortPath(editedCatalog)}.`]),
      `${summary.join("; ")}.`,
      ...(differing.length > 0
        ? ["A copy that differs is never overwritten. Remove its folder to import it anew."]
        : []),
    ].map(escapeLine),
  ];
}

function renderDiff({ name, diff }: PersonaChange): string[] {
  const lines = escapeBody(diff.replace(/\n$/, "")).split("\n");
  return [
    paint("bold", escapeLine(name)),
    ...lines.map((line) => paint(DIFF_STYLES[line.charAt(0)], line)),
    "",
  ];
}
