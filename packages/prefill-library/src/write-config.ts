import crypto from "node:crypto";
import { childPath, ensureFolder, updateFile } from "@po-profiles/profile-confinement";
import { asFault, attempt, Fault, tooLarge } from "@po-profiles/profile-diagnostics";
import { isStoredConfiguration } from "../generated/prefill-config.js";
import { checked, formatJson, MAX_JSON_BYTES } from "./check-json.ts";
import { classificationOf } from "./diagnostic.ts";
import { CONFIG_FILE, type DiskLibrary, openLibrary, pathToWrite } from "./library.ts";
import {
  CONFIGURATION_SCHEMA_VERSION,
  type ConfigurationDocument,
  hasRepeatedTarget,
  NO_RULES,
  parseConfig,
  type ProfileBinding,
  type ProfileConfiguration,
} from "./read-config.ts";

export type ProfileBindingRequest = Omit<ProfileBinding, "id">;

export type ConfigWriteFailure =
  | "invalid-binding"
  | "duplicate-binding"
  | "invalid-configuration"
  | "size"
  | "config-changed"
  | "unsafe-path"
  | "io";

interface Refused {
  readonly status: "failed";
  readonly reason: ConfigWriteFailure;
  /** For `invalid-configuration`, the reader's `category/code`. It never holds a path. */
  readonly detail: string | null;
}

export type ConfigWriteResult = { readonly status: "saved"; readonly bindingId?: string } | Refused;

type Change = (current: ProfileConfiguration) => ProfileConfiguration | Refused;

const BY_REASON: Partial<Record<Fault["reason"], ConfigWriteFailure>> = {
  "not-regular": "unsafe-path",
  changed: "config-changed",
};

/** Adds one rule, under an id from the system's random source. */
export async function addBinding(
  library: DiskLibrary,
  request: ProfileBindingRequest,
): Promise<ConfigWriteResult> {
  const { profileId, provider, model } = { ...request };
  const rule = { id: `b-${crypto.randomBytes(4).toString("hex")}`, profileId, provider, model };
  const result = await changeConfig(library, (current) => ({
    ...current,
    bindings: [...current.bindings, rule],
  }));
  return result.status === "saved" ? { ...result, bindingId: rule.id } : result;
}

/** Removes every rule that carries the id. An id that none carries is `invalid-binding`. */
export async function removeBinding(library: DiskLibrary, bindingId: string): Promise<ConfigWriteResult> {
  return changeConfig(library, (current) => {
    const bindings = current.bindings.filter(({ id }) => id !== bindingId);
    return bindings.length < current.bindings.length
      ? { ...current, bindings }
      : refused("invalid-binding", "no rule has that id");
  });
}

/** Sets the default example, or clears it with null. An invalid id is `invalid-binding`. */
export async function setDefault(library: DiskLibrary, profileId: string | null): Promise<ConfigWriteResult> {
  return changeConfig(library, (current) =>
    profileId === undefined
      ? refused("invalid-binding", "null clears the default")
      : { ...current, defaultProfileId: profileId },
  );
}

async function changeConfig(library: DiskLibrary, change: Change): Promise<ConfigWriteResult> {
  const { disk, path } = library;
  let result: ConfigWriteResult = { status: "saved" };
  const nextText = (bytes: Uint8Array | null): string | null => {
    const current = bytes ? parseConfig(bytes, childPath(path, CONFIG_FILE)) : NO_RULES;
    const next = render(change(current), current);
    if (typeof next === "string") return next;
    result = next;
    return null;
  };
  try {
    const root = openLibrary(library);
    // A write that will be refused does not create the library.
    if (!root && nextText(null) === null) return result;
    const target = root
      ? pathToWrite(root, root, CONFIG_FILE)
      : childPath(ensureFolder(disk, path), CONFIG_FILE);
    await updateFile(disk, target, { limit: MAX_JSON_BYTES }, nextText);
    return result;
  } catch (thrown) {
    const fault = asFault(thrown);
    // A fault with a detail is one that the reader would report.
    if (fault.detail !== undefined || fault.reason === "too-large")
      return refused("invalid-configuration", classificationOf(fault));
    return refused(BY_REASON[fault.reason] ?? "io", `the file ${fault.message}`);
  }
}

/** The whole document as version 2, if the reader would accept it. */
function render(next: ProfileConfiguration | Refused, current: ProfileConfiguration): string | Refused {
  if ("status" in next) return next;
  const document: ConfigurationDocument = { schemaVersion: CONFIGURATION_SCHEMA_VERSION, ...next };
  const fault = attempt(() =>
    checked(isStoredConfiguration, { value: document, locate: () => ({}) }, "configuration"),
  );
  if (fault instanceof Fault) return refused("invalid-binding", classificationOf(fault));
  if (hasRepeatedTarget(document.bindings)) return refused("duplicate-binding", null);
  // A file that was written without indents may not fit with them, and must still be able to shrink.
  const layouts = [
    formatJson(document),
    ...(next.bindings.length < current.bindings.length ? [`${JSON.stringify(document)}\n`] : []),
  ];
  return (
    layouts.find((text) => Buffer.byteLength(text) <= MAX_JSON_BYTES) ??
    refused("size", `the file ${tooLarge(MAX_JSON_BYTES).message}`)
  );
}

function refused(reason: ConfigWriteFailure, detail: string | null): Refused {
  return { status: "failed", reason, detail };
}
