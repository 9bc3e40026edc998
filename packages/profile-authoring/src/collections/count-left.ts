import type { Collection, Inventory, LeftCause } from "@po-profiles/persona-collections";
import { type Diagnostic, type DiagnosticCode, Fault, warning } from "@po-profiles/profile-diagnostics";

/** The files that are no personas for one cause. */
export interface Left {
  readonly cause: LeftCause;
  /** The cause in words. */
  readonly reason: string;
  readonly paths: readonly string[];
}

const REASONS: Readonly<Record<LeftCause, string>> = {
  "bad-header": "a header that cannot be read",
  unreadable: "unreadable, not UTF-8, or over 1 MiB",
  empty: "no text",
  link: "a link that is not followed",
  "no-header": "no header with a name or a description",
  readme: "a README, or a name in capitals",
  skill: "part of a skill",
  "other-folder": "in docs, commands, rules or the like",
  "dot-folder": "in a dot-folder",
  "other-file": "not Markdown or TOML",
};
const MAX_EXAMPLES = 3;

/** The causes that may hide a persona come first. */
export function byCause(left: Iterable<readonly [path: string, cause: LeftCause]>): Left[] {
  const all = [...left];
  return (Object.entries(REASONS) as [LeftCause, string][])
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
