import { childPath } from "@po-profiles/profile-confinement";
import { fileFault, orNull } from "@po-profiles/profile-diagnostics";
import { isManifest } from "../generated/prefill-profile.js";
import { decode, MAX_JSON_BYTES, readJson } from "./check-json.ts";
import { access, exampleFault } from "./diagnostic.ts";
import {
  ASSISTANT_FILE,
  isBlank,
  MANIFEST_FILE,
  MAX_BODY_BYTES,
  type ProfileSnapshot,
  USER_FILE,
} from "./example.ts";
import type { LibraryEntry } from "./library.ts";

interface Read {
  readonly file: string;
  readonly bytes: Uint8Array;
  readonly again: () => Uint8Array;
}

/** Reads an example's three files twice, and gives it only if nothing changed in between. Throws `Fault`. */
export function readExample(entry: LibraryEntry, onValidManifest?: () => void): ProfileSnapshot {
  const { path } = entry;
  const folder = entry.open();
  const leadsHere = access(path, () => folder.pin());
  // The listing only spares resolving each name: a folder that cannot be listed may still be read.
  const listed = access(path, () => orNull(() => folder.list()));
  const reads: Read[] = [];
  const read = (name: string, limit: number): Read => {
    const file = childPath(path, name);
    const target = listed?.find((child) => child.name === name) ?? name;
    const again = (): Uint8Array =>
      access(file, () => folder.read(target, { limit, stable: true, settled: true }));
    const done = { file, bytes: again(), again };
    reads.push(done);
    return done;
  };
  const readBody = (name: string): string => {
    const { bytes, file } = read(name, MAX_BODY_BYTES);
    const text = decode(bytes, file);
    if (isBlank(text)) throw exampleFault("text/empty-body", { file });
    return text;
  };

  const manifest = read(MANIFEST_FILE, MAX_JSON_BYTES);
  const { id, name, description } = readJson(isManifest, manifest.bytes, "manifest", manifest.file);
  if (id !== entry.name) throw exampleFault("identity/id-mismatch", { file: manifest.file });
  onValidManifest?.();
  const example = {
    id,
    name,
    description,
    userText: readBody(USER_FILE),
    assistantText: readBody(ASSISTANT_FILE),
  };

  for (const { file, bytes, again } of reads) {
    const second = orNull(again);
    if (!second || Buffer.compare(bytes, second) !== 0) throw fileFault("changed").with({ file });
  }
  if (!access(path, () => leadsHere(folder.path))) throw fileFault("changed").with({ file: path });
  return Object.freeze(example);
}
