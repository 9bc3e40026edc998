import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  openPlaces,
  readDefaultModel,
  SETTINGS_FILE,
  type WorkspaceOptions,
} from "@po-profiles/profile-config";
import { untilSettled } from "@po-profiles/profile-confinement";
import { orNull } from "@po-profiles/profile-diagnostics";
import { isMapping, parseYaml } from "@po-profiles/profile-formats";
import { inline, prepend, replaceValue } from "./splice-yaml.ts";
import { editScopeFile, verifyEdit, withTarget } from "./target-scope.ts";

const BY_HAND = "edit run.modelProfile in it yourself";

/** The id of the model profile that the command's `run` uses where nothing else names one, or null. */
export function defaultModel(options: WorkspaceOptions = {}): Promise<string | null> {
  return untilSettled(() => readDefaultModel(openPlaces(options)).name ?? null);
}

/** Sets that id in the personal `config.yaml`, or clears it. The file's comments stay, and a link stays a link. */
export function setDefaultModel(id: string | null, options: WorkspaceOptions = {}): Promise<void> {
  return withTarget({ ...options, personal: true }, async (target) => {
    if ((await defaultModel(options)) === id) return;
    const file = join(target.scope.configFolder, SETTINGS_FILE);
    await editScopeFile(target, SETTINGS_FILE, (stored) => ({
      text: withDefaultModel(stored ?? "", id, file),
      byHand: BY_HAND,
    }));
  });
}

function withDefaultModel(text: string, id: string | null, file: string): string {
  const parse = (yaml: string): unknown => parseYaml(yaml, file, { foreignTags: true }).value;
  const before = parse(text) ?? {};
  const run = isMapping(before) ? (before["run"] ?? {}) : null;
  const edited =
    isMapping(run) && Object.hasOwn(run, "modelProfile")
      ? replaceValue(text, ["run", "modelProfile"], inline(id))
      : prepend(text, ["run"], "mapping", [`modelProfile: ${inline(id)}`]);
  verifyEdit(file, BY_HAND, () => {
    if (!isMapping(before) || !isMapping(run)) return false;
    // The rest of the file is the host's, so it must mean exactly what it did.
    const wanted = { ...before, run: { ...run, modelProfile: id } };
    // Cloning gives every mapping the same prototype.
    return isDeepStrictEqual(structuredClone(orNull(() => parse(edited))), structuredClone(wanted));
  });
  return edited;
}
