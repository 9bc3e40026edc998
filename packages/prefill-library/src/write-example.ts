import {
  childPath,
  createFolder,
  ensureFolder,
  updateFile,
  withLock,
} from "@po-profiles/profile-confinement";
import { asFault, type Fault, fileFault, orNull } from "@po-profiles/profile-diagnostics";
import {
  exampleFiles,
  type ProfilePart,
  type ProfileRefusal,
  type ProfileSnapshot,
  refuseProfile,
} from "./example.ts";
import { type DiskLibrary, listEntries, MAX_EXAMPLES, openLibrary, pathToWrite } from "./library.ts";
import { readExample } from "./read-example.ts";

interface EditRequest {
  readonly kind: "edit";
  readonly profile: ProfileSnapshot;
  /** The one file that is written. */
  readonly part: ProfilePart;
  /** The example as it was when the editing began. If that part has changed since, the edit fails with `changed`. */
  readonly original?: ProfileSnapshot | undefined;
}

export type ProfileWriteRequest =
  | { readonly kind: "create"; readonly profile: ProfileSnapshot }
  | EditRequest;
export type ProfileWriteFailure = ProfileRefusal | "exists" | "changed" | "unsafe-path" | "io" | "catalog";
export type ProfileWriteResult =
  | { readonly status: "saved" }
  | { readonly status: "failed"; readonly reason: ProfileWriteFailure };

// Far above a file's own limit, so that an edit can mend one that has grown past it.
const MAX_REPLACED_BYTES = 16 * 1024 * 1024;

const BY_REASON: Partial<Record<Fault["reason"], ProfileWriteFailure>> = {
  exists: "exists",
  changed: "changed",
  "not-regular": "unsafe-path",
  "too-large": "too-large",
};

/** Creates an example, which appears whole or not at all, or replaces one file of an example. */
export async function writeExample(
  library: DiskLibrary,
  request: ProfileWriteRequest,
): Promise<ProfileWriteResult> {
  let reason: ProfileWriteFailure | null;
  try {
    reason =
      refuseProfile(request.profile) ??
      (await (request.kind === "create" ? create(library, request.profile) : edit(library, request)));
  } catch (thrown) {
    const fault = asFault(thrown);
    // A fault with a detail is one that the reader would report.
    reason = fault.detail === undefined ? (BY_REASON[fault.reason] ?? "io") : "catalog";
  }
  return reason === null ? { status: "saved" } : { status: "failed", reason };
}

async function create(library: DiskLibrary, profile: ProfileSnapshot): Promise<ProfileWriteFailure | null> {
  const { disk, path } = library;
  const root = openLibrary(library)?.realPath ?? ensureFolder(disk, path);
  return withLock(disk, root, (confirmLock) => {
    // One entry too many makes the whole library unreadable, so they are counted as the strictest reader does.
    const entries = listEntries({ ...library, isStrict: true }, openLibrary(library));
    if (entries.some(({ name }) => name === profile.id)) return "exists";
    if (entries.length >= MAX_EXAMPLES) return "catalog";
    const { user, assistant, metadata } = exampleFiles(profile);
    const files = new Map([user, assistant, metadata].map(({ name, text }) => [name, text]));
    createFolder(disk, childPath(root, profile.id), files, confirmLock);
    return null;
  });
}

async function edit(
  library: DiskLibrary,
  { profile, part, original }: EditRequest,
): Promise<ProfileWriteFailure | null> {
  const root = openLibrary(library);
  const entry = listEntries(library, root).find(({ name }) => name === profile.id);
  if (!root || !entry) return "catalog";
  const folder = orNull(entry.open);
  if (!folder) return "unsafe-path";

  const { name, text } = exampleFiles(profile)[part];
  const options = { limit: MAX_REPLACED_BYTES, shared: true };
  await updateFile(library.disk, pathToWrite(root, folder, name), options, () => {
    if (!original) return text;
    const current = orNull(() => readExample(entry));
    if (!current || exampleFiles(current)[part].text !== exampleFiles(original)[part].text)
      throw fileFault("changed");
    return text;
  });
  return null;
}
