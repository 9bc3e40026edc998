import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  MAX_CONFIG_BYTES,
  openInScope,
  openPlaces,
  readDefaultModel,
  SETTINGS_FILE,
  type WorkspaceOptions,
} from "@po-profiles/profile-config";
import { exists, untilSettled, updateFile } from "@po-profiles/profile-confinement";
import { failure, orNull } from "@po-profiles/profile-diagnostics";
import { isMapping, parseYaml } from "@po-profiles/profile-formats";
import { inline, prepend, replaceValue } from "./splice-yaml.ts";
import { ensureInScope, openTarget, writeFailure } from "./target-scope.ts";

/** The id of the model profile that the command's `run` uses where nothing else names one, or null. */
export function defaultModel(options: WorkspaceOptions = {}): Promise<string | null> {
  return untilSettled(() => readDefaultModel(openPlaces(options)));
}

/** Sets that id in the personal `config.yaml`, or clears it. The file's comments stay, and a link stays a link. */
export async function setDefaultModel(id: string | null, options: WorkspaceOptions = {}): Promise<void> {
  const target = openTarget({ ...options, personal: true });
  const { workspace, scope } = target;
  const { disk } = workspace;
  if ((await defaultModel(options)) === id) return;
  const named = join(ensureInScope(target, scope.configFolder), SETTINGS_FILE);
  try {
    const isNew = !exists(disk, named);
    const file = isNew ? named : openInScope(disk, scope, scope.configFolder).realPathOf(SETTINGS_FILE);
    if (!isNew && disk.lstatSync(file).nlink > 1)
      throw unchanged(named, "replacing it would break its hard link");
    await updateFile(disk, file, { limit: MAX_CONFIG_BYTES, shared: true }, (current) =>
      withDefaultModel(Buffer.from(current ?? []).toString(), id, named),
    );
  } catch (thrown) {
    throw writeFailure(thrown, named);
  }
}

function withDefaultModel(stored: string, id: string | null, file: string): string {
  const parse = (text: string): unknown => parseYaml(text, file, { foreignTags: true }).value;
  const mark = stored.startsWith("\ufeff") ? "\ufeff" : "";
  const text = stored.slice(mark.length);
  const before = parse(text) ?? {};
  const run = isMapping(before) ? (before["run"] ?? {}) : null;
  if (isMapping(before) && isMapping(run)) {
    const edited = Object.hasOwn(run, "modelProfile")
      ? replaceValue(text, ["run", "modelProfile"], inline(id))
      : prepend(text, ["run"], "mapping", [`modelProfile: ${inline(id)}`]);
    // The rest of the file is the host's, so it must mean exactly what it did.
    const meaning = structuredClone(orNull(() => parse(edited)));
    if (
      isDeepStrictEqual(meaning, {
        ...structuredClone(before),
        run: { ...structuredClone(run), modelProfile: id },
      })
    )
      return mark + edited;
  }
  throw unchanged(file, "its layout cannot be edited safely");
}

function unchanged(file: string, cause: string): Error {
  return failure("write-failed", {
    file,
    message: `the file is unchanged: ${cause}`,
    hint: "edit run.modelProfile in it yourself",
  });
}
