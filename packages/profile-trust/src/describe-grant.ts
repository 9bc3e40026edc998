import { escapeLine } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import type { Grant } from "./grant.ts";

export interface GrantDescription {
  readonly title: string;
  /** All that would be approved, values included, one line each. */
  readonly details: readonly string[];
}

/** A grant as a person should see it before approving. Its text is escaped, and safe to print. */
export function describeGrant(grant: Grant): GrantDescription {
  const [title, ...details] = linesOf(grant).map(escapeLine);
  return { title: title ?? "", details };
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
        `which can reach secrets through "${grant.provider}"`,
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
