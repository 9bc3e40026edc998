import { dirname, join } from "node:path";
import {
  digestOf,
  ensureFolder,
  exists,
  readCurrent,
  removeFile,
  updateFile,
} from "@po-profiles/profile-confinement";
import { asFault, attemptRead, failAs, failure, Fault, orNull } from "@po-profiles/profile-diagnostics";
import { parseStoredJson } from "@po-profiles/profile-formats";
import { type ChoiceDocument, isChoiceDocument } from "../generated/choice.js";
import type { Selector } from "./select.ts";
import { userFolder } from "./user-folders.ts";
import type { Places } from "./workspace.ts";

const MAX_BYTES = 64 * 1024;
const SOURCE = "your choice for this project";

/** The persona that the user chose for this repository. It is kept outside it. Throws `invalid-config`. */
export function readProjectChoice(places: Places): Selector {
  const file = places.personal && orNull(() => choiceFile(places));
  if (!file || !exists(places.disk, file)) return { name: undefined, source: SOURCE };
  const choice = attemptRead(() => {
    const bytes = readCurrent(places.disk, file, MAX_BYTES);
    return bytes && parseStoredJson(isChoiceDocument, bytes);
  });
  if (!(choice instanceof Fault)) return { name: choice?.profile, source: SOURCE, place: { file } };
  throw failure(
    "invalid-config",
    choice.about(SOURCE, { file }).with({ hint: "remove the file, or choose again" }),
  );
}

/** Stores a selector, or null for no persona. Undefined forgets the choice. Throws `write-failed`. */
export async function writeProjectChoice(places: Places, profile: string | null | undefined): Promise<void> {
  const { disk, repository } = places;
  const file = failAs("write-failed", () => choiceFile(places));
  try {
    if (profile === undefined) return removeFile(disk, file);
    const choice: ChoiceDocument = { version: 1, project: repository?.folder.realPath ?? "", profile };
    ensureFolder(disk, dirname(file), 0o700);
    await updateFile(disk, file, { limit: MAX_BYTES }, () => `${JSON.stringify(choice, null, 2)}\n`);
  } catch (thrown) {
    throw failure("write-failed", asFault(thrown).about(SOURCE, { file }));
  }
}

function choiceFile(places: Places): string {
  if (!places.repository) {
    const hint = "go to a project, or set your default for everywhere";
    throw new Fault("missing", { message: "there is no repository here to choose a persona for", hint });
  }
  return join(userFolder(places, "state"), "choices", `${digestOf(places.repository.folder.realPath)}.json`);
}
