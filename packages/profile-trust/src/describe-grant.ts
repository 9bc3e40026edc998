import { isMapping } from "@po-profiles/profile-formats";
import type { Grant } from "./approvals.ts";

export interface GrantDescription {
  readonly title: string;
  /** All that would be approved, values included, one line each. */
  readonly details: readonly string[];
  /** False where it is too long to review, and the details are cut. Do not approve it then. */
  readonly isWhole: boolean;
}

const MAX_CHARACTERS = 8000;
const SHOWN_OF_A_CUT = 200;

/** A grant as a person should see it before approving. It is safe to print. */
export function describeGrant(grant: Grant): GrantDescription {
  const [title = "", ...details] = linesOf(grant).map(visible);
  const length = details.reduce((sum, line) => sum + line.length, title.length);
  if (length <= MAX_CHARACTERS) return { title, details, isWhole: true };
  const cut = `… (${length} characters in all: too long to review)`;
  return {
    title: title.slice(0, SHOWN_OF_A_CUT),
    details: [details.join("; ").slice(0, SHOWN_OF_A_CUT) + cut],
    isWhole: false,
  };
}

/** Spells out all but printable ASCII, since letters of other scripts can pass for ours, and counts long runs. */
function visible(line: string): string {
  const spellAll = (text: string): string =>
    text.replaceAll(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return line.replaceAll(/( ) {4,}|([^])\2{32,}|[^ -~]/gu, (run, space?: string, other?: string) => {
    const repeated = space ?? other;
    return repeated === undefined
      ? spellAll(run)
      : `«${run.length / repeated.length} × "${spellAll(repeated)}"»`;
  });
}

function linesOf(grant: Grant): string[] {
  switch (grant.kind) {
    case "entry":
      return [
        `Run the persona "${grant.profile}" with`,
        ...flatten("env.", grant.env),
        ...flatten("integration.", grant.integration ?? {}),
      ];
    case "folder":
      return ["Read personas from a folder outside the repository", grant.target];
    case "default":
      return [
        `Start by default on your personal persona "${grant.profile}"`,
        grant.provider === undefined
          ? "with its variables and its model profile"
          : `which can reach secrets through "${grant.provider}"`,
      ];
    case "hide":
      return [
        `Use its own "${grant.profile}" in place of your persona of that name`,
        "without the tool limits and the model profile of yours",
      ];
    case "extend":
      return [`Give the text and tool limits of its "${grant.profile}" to your personas that extend it`];
    case "collection":
      return ["Read the personas that were fetched from", grant.url];
    case "model-use":
      return [
        `Let the repository's personas choose the model profile "${grant.id}"`,
        "which is yours or built in, and decides where your prompts are sent",
      ];
    case "model":
      return [
        `Send prompts, and any key that it names, as the model profile "${grant.definition.id}" says`,
        ...flatten("", grant.definition),
      ];
  }
}

function flatten(prefix: string, mapping: object): string[] {
  return Object.entries(mapping).flatMap(([key, value]: [string, unknown]) =>
    isMapping(value) ? flatten(`${prefix}${key}.`, value) : `${prefix}${key} = ${JSON.stringify(value)}`,
  );
}
