import { childPath } from "@po-profiles/profile-confinement";
import { attempt, Fault } from "@po-profiles/profile-diagnostics";
import { isManifest } from "../generated/prefill-profile.js";
import { access, asExampleFault, ExampleFault } from "./fault.ts";
import {
  ASSISTANT_FILE,
  MANIFEST_FILE,
  MAX_BODY_BYTES,
  type ProfileSnapshot,
  USER_FILE,
} from "./manifest.ts";
import { decode, MAX_JSON_BYTES, parseJson } from "./parse-json.ts";
import type { Candidate } from "./scan-candidates.ts";

/** Reads a candidate's three files twice, and gives a snapshot only if nothing changed in between. */
export function readExample(candidate: Candidate): ProfileSnapshot | ExampleFault {
  const { path } = candidate;
  let profileId: string | null = null;
  try {
    const folder = candidate.open();
    const leadsToSameFolder = access(path, () => folder.pin());
    // The listing only spares resolving each name: a folder that cannot be listed may still be read.
    const listed = attempt(() => folder.list());
    const reads: { again: () => Uint8Array; first: Uint8Array; file: string }[] = [];
    const read = (name: string, limit: number): (typeof reads)[number] => {
      const file = childPath(path, name);
      const target =
        (listed instanceof Fault ? undefined : listed.find((entry) => entry.name === name)) ?? name;
      const again = (): Uint8Array => folder.read(target, { limit, stable: true });
      const done = { again, first: access(file, again), file };
      reads.push(done);
      return done;
    };
    const readBody = (name: string): string => {
      const { first, file } = read(name, MAX_BODY_BYTES);
      const text = decode(first, file);
      if (isBlank(text)) throw new ExampleFault("text", "empty-body", { file });
      return text;
    };

    const manifest = read(MANIFEST_FILE, MAX_JSON_BYTES);
    const { id, name, description } = parseJson(isManifest, manifest.first, "manifest", manifest.file);
    if (id !== candidate.name) throw new ExampleFault("identity", "id-mismatch", { file: manifest.file });
    profileId = id;
    const snapshot = {
      id,
      name,
      description,
      userText: readBody(USER_FILE),
      assistantText: readBody(ASSISTANT_FILE),
    };

    for (const { again, first, file } of reads) {
      const second = attempt(again);
      if (second instanceof Fault || Buffer.compare(first, second) !== 0) {
        throw new ExampleFault("file", "changed-during-read", { file });
      }
    }
    if (!leadsToSameFolder(path)) throw new ExampleFault("file", "changed-during-read", { file: path });
    return Object.freeze(snapshot);
  } catch (thrown) {
    return Object.assign(asExampleFault(thrown), {
      profileId,
      candidateOrdinal: profileId === null ? candidate.ordinal : null,
    });
  }
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}
