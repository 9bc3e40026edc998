import type { Collection, Inventory, LeftCause } from "@po-profiles/persona-collections";
import { type Diagnostic, type DiagnosticCode, Fault, warning } from "@po-profiles/profile-diagnostics";

/** `own` is what an import finds of the scope that it writes to. */
export type Cause = LeftCause | "own";

/** The files that are no personas for one cause. */
export interface Left {
  readonly cause: Cause;
  /** The cause in words. */
  readonly reason: string;
  readonly paths: readonly string[];
}

const REASONS: Readonly<Record<Cause, string>> = {
  "bad-header": "a header that cannot be read",
  unreadable: "unreadable, not UTF-8, or over 1 MiB",
  empty: "no text",
  link: "a link that is not followed",
  "no-header": "no header with a name or a description",
  readme: "a README, or a name in capitals",
  skill: "part of a skill",
  "other-folder": "in docs, commands, rules or the like",
  "dot-folder": "in a dot-folder",
  own: "a persona here already",
  "other-file": "not Markdown or TOML",
};
const MAX_EXAMPLES = 3;

/** The causes that may hide a persona come first. */
export function byCause(left: Iterable<readonly [path: string, cause: Cause]>): Left[] {
  const all = [...left];
  return (Object.entries(REASONS) as [Cause, string][])
    .map(([cause, reason]) => ({
      cause,
      reason,
      paths: all.filter(([, why]) => why === cause).map(([path]) => path),
    }))
    .filter(({ paths }) => paths.length > 0);
}

/** Says of the first few broken files what is wrong with them. A count covers the rest. */
export function brokenExamples(
  collection: Collection,
  { broken }: Inventory,
  code: DiagnosticCode,
): Diagnostic[] {
  return broken.slice(0, MAX_EXAMPLES).flatMap((candidate) => {
    const fault = collection.read(candidate);
    return fault instanceof Fault ? warning(code, fault) : [];
  });
}
