import { isAbsolute, join } from "node:path";
import { canonicalPath, isInside } from "@po-profiles/profile-confinement";
import { Fault } from "@po-profiles/profile-diagnostics";
import { variable } from "./environment.ts";
import type { Places } from "./workspace.ts";

const KINDS = {
  state: { name: "XDG_STATE_HOME", belowHome: ".local/state" },
  data: { name: "XDG_DATA_HOME", belowHome: ".local/share" },
} as const;

/**
 * Our folder for the user's decisions (`state`) or for what was fetched (`data`). Throws `Fault` where there is no
 * home, or where the folder is inside the repository, whose files could then pass for the user's.
 */
export function userFolder(
  { disk, env, home, appName, repository }: Places,
  kind: keyof typeof KINDS,
): string {
  if (home === null) {
    throw new Fault("missing", {
      message: `there is no home folder to keep the user's ${kind} in`,
      hint: "give the option home",
    });
  }
  const { name, belowHome } = KINDS[kind];
  const configured = variable(env, name) ?? "";
  const folder = canonicalPath(disk, isAbsolute(configured) ? configured : join(home, belowHome));
  if (!repository || !isInside(repository.folder.realPath, folder)) return join(folder, appName);
  throw new Fault("outside", {
    file: folder,
    message: `the ${kind} folder is inside the repository, which could then approve itself`,
    hint: `point ${name} outside the repository`,
  });
}
