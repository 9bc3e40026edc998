import {
  asDisk,
  childPath,
  createFolder,
  ensureFolder,
  updateFile,
  withLock,
} from "@po-profiles/profile-confinement";
import { asFault, Fault, fileFault } from "@po-profiles/profile-diagnostics";
import { exampleFiles, type ProfilePart, type ProfileRefusal, refuseProfile } from "./example-files.ts";
import { ExampleFault, orFault } from "./fault.ts";
import { type LibraryOptions, openLibraryAt } from "./library.ts";
import type { ProfileSnapshot } from "./manifest.ts";
import { readExample } from "./read-example.ts";
import { MAX_CANDIDATES, scanCandidates } from "./scan-candidates.ts";

interface EditRequest {
  readonly kind: "edit";
  readonly profile: ProfileSnapshot;
  /** The one file that is written. */
  readonly part: ProfilePart;
  /** The example as it was when the editing began. If that part has changed since, the edit fails with `changed`. */
  readonly original?: ProfileSnapshot;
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
export async function writeProfile(
  libraryRoot: string,
  request: ProfileWriteRequest,
  options: LibraryOptions = {},
): Promise<ProfileWriteResult> {
  let reason: ProfileWriteFailure | null;
  try {
    reason =
      refuseProfile(request.profile) ??
      (await (request.kind === "create"
        ? create(libraryRoot, request.profile, options)
        : edit(libraryRoot, request, options)));
  } catch (thrown) {
    reason = thrown instanceof ExampleFault ? "catalog" : (BY_REASON[asFault(thrown).reason] ?? "io");
  }
  return reason === null ? { status: "saved" } : { status: "failed", reason };
}

async function create(
  libraryRoot: string,
  profile: ProfileSnapshot,
  options: LibraryOptions,
): Promise<ProfileWriteFailure | null> {
  const disk = asDisk(options.fs);
  const root = ensureFolder(disk, openLibraryAt(libraryRoot, options).path);
  return withLock(disk, root, (confirmLock) => {
    const candidates = scanCandidates(openLibraryAt(root, options));
    if (candidates.some(({ name }) => name === profile.id)) return "exists";
    // One more would make the whole library unreadable.
    if (candidates.length >= MAX_CANDIDATES) return "catalog";
    const { user, assistant, metadata } = exampleFiles(profile);
    const files = new Map([user, assistant, metadata].map(({ name, text }) => [name, text]));
    createFolder(disk, childPath(root, profile.id), files, confirmLock);
    return null;
  });
}

async function edit(
  libraryRoot: string,
  { profile, part, original }: EditRequest,
  options: LibraryOptions,
): Promise<ProfileWriteFailure | null> {
  const candidate = scanCandidates(openLibraryAt(libraryRoot, options)).find(
    ({ name }) => name === profile.id,
  );
  if (!candidate) return "catalog";
  const folder = orFault(candidate.open);
  if (folder instanceof ExampleFault) return "unsafe-path";

  const { name, text } = exampleFiles(profile)[part];
  await updateFile(
    asDisk(options.fs),
    childPath(folder.realPath, name),
    { limit: MAX_REPLACED_BYTES, shared: true },
    () => {
      if (!original) return text;
      const current = readExample(candidate);
      if (
        current instanceof ExampleFault ||
        exampleFiles(current)[part].text !== exampleFiles(original)[part].text
      )
        throw fileFault("changed");
      return text;
    },
  );
  return null;
}
