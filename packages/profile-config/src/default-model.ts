import { isMapping } from "@po-profiles/profile-formats";
import { readSettings } from "./settings.ts";
import type { Places } from "./workspace.ts";

/** `run.modelProfile` of the personal `config.yaml`. A repository's never counts, since this says where prompts go. */
export function readDefaultModel(places: Places): string | null {
  const run: unknown = places.personal && readSettings(places, places.personal).run;
  // A host may have a `run` key of its own, of any kind.
  return isMapping(run) && typeof run["modelProfile"] === "string" ? run["modelProfile"] : null;
}
