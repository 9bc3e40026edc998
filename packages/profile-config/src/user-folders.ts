import { isAbsolute, join } from "node:path";
import { canonicalPath, isInside } from "@po-profiles/profile-confinement";
import { Fault } from "@po-profiles/profile-diagnostics";
import { variable } from "./environment.ts";
import { type Places, processHome } from "./workspace.ts";

const KINDS = {
  state: { name: "XDG_STATE_HOME", belowHome: ".local/state" },
  data: { name: "XDG_DATA_HOME", belowHome: ".local/share" },
} as const;

/**
 * Our folder for the user's decisions (`state`) or for what was fetched (`data`), where `platform` usually keeps it.
 * Throws `Fault` where there is no home, or where the folder is inside the repository, whose files could then pass
 * for the user's.
 */
export function userFolder(
  places: Places,
  kind: keyof typeof KINDS,
  platform: string = process.platform,
): string {
  const { disk, env, home, appName, repository } = places;
  if (home === null) {
    throw new Fault("missing", {
      message: `there is no home folder to keep the user's ${kind} in`,
      hint: "give the option home",
    });
  }
  const { name, belowHome } = KINDS[kind];
  const absolute = (path = ""): string | undefined => (isAbsolute(path) ? path : undefined);
  const usual = (): string => {
    if (platform === "darwin") return join(home, "Library/Application Support");
    if (platform !== "win32") return join(home, belowHome);
    // Windows always sets this variable, so it must not outrank another home that a host has named.
    const local = home === processHome() ? absolute(variable(env, "LOCALAPPDATA")) : undefined;
    return local ?? join(home, "AppData/Local");
  };
  const folder = canonicalPath(disk, absolute(variable(env, name)) ?? usual());
  if (!repository || !isInside(repository.folder.realPath, folder)) return join(folder, appName);
  throw new Fault("outside", {
    file: folder,
    message: `the ${kind} folder is inside the repository, which could then approve itself`,
    hint: `point ${name} outside the repository`,
  });
}
