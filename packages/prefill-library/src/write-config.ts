import crypto from "node:crypto";
import { resolve } from "node:path";
import { asDisk, childPath, ensureFolder, updateFile } from "@po-profiles/profile-confinement";
import { asFault, type Fault, tooLarge } from "@po-profiles/profile-diagnostics";
import { isStoredConfiguration } from "../generated/prefill-config.js";
import { accessFault, ExampleFault } from "./fault.ts";
import { type LibraryOptions, openLibraryAt } from "./library.ts";
import { formatJson, MAX_JSON_BYTES, schemaFault } from "./parse-json.ts";
import {
  CONFIG_FILE,
  CONFIGURATION_SCHEMA_VERSION,
  type ConfigurationDocument,
  hasRepeatedTarget,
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
export async function addProfileBinding(
  libraryRoot: string,
  request: ProfileBindingRequest,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  const { profileId, provider, model } = { ...request };
  const rule = { id: `b-${crypto.randomBytes(4).toString("hex")}`, profileId, provider, model };
  const result = await changeConfig(libraryRoot, options, (current) => ({
    ...current,
    bindings: [...current.bindings, rule],
  }));
  return result.status === "saved" ? { ...result, bindingId: rule.id } : result;
}

/** Removes every rule that carries the id. An id that none carries is `invalid-binding`. */
export async function removeProfileBinding(
  libraryRoot: string,
  bindingId: string,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  return changeConfig(libraryRoot, options, (current) => {
    const bindings = current.bindings.filter(({ id }) => id !== bindingId);
    return bindings.length < current.bindings.length
      ? { ...current, bindings }
      : refused("invalid-binding", "no rule has that id");
  });
}

/** Sets the default example, or clears it with null. An invalid id is `invalid-binding`. */
export async function setDefaultProfile(
  libraryRoot: string,
  profileId: string | null,
  options: LibraryOptions = {},
): Promise<ConfigWriteResult> {
  return changeConfig(libraryRoot, options, (current) =>
    profileId === undefined
      ? refused("invalid-binding", "null clears the default")
      : { ...current, defaultProfileId: profileId },
  );
}

async function changeConfig(
  libraryRoot: string,
  options: LibraryOptions,
  change: Change,
): Promise<ConfigWriteResult> {
  const disk = asDisk(options.fs);
  const file = childPath(resolve(libraryRoot), CONFIG_FILE);
  let result: ConfigWriteResult = { status: "saved" };
  const nextText = (bytes: Uint8Array | null): string | null => {
    const current = parseConfig(bytes, file);
    const next = render(change(current), current);
    if (typeof next === "string") return next;
    result = next;
    return null;
  };
  try {
    const { path, folder } = openLibraryAt(libraryRoot, options);
    // A write that will be refused does not create the library.
    if (!folder && nextText(null) === null) return result;
    await updateFile(
      disk,
      childPath(ensureFolder(disk, path), CONFIG_FILE),
      { limit: MAX_JSON_BYTES },
      nextText,
    );
    return result;
  } catch (thrown) {
    if (thrown instanceof ExampleFault) return refused("invalid-configuration", thrown.message);
    const refusal = asFault(thrown);
    if (refusal.reason === "too-large")
      return refused("invalid-configuration", accessFault(refusal, file).message);
    return refused(BY_REASON[refusal.reason] ?? "io", `the file ${refusal.message}`);
  }
}

/** The whole document as version 2, if the reader would accept it. */
function render(next: ProfileConfiguration | Refused, current: ProfileConfiguration): string | Refused {
  if ("status" in next) return next;
  const document: ConfigurationDocument = { schemaVersion: CONFIGURATION_SCHEMA_VERSION, ...next };
  const fault = schemaFault(isStoredConfiguration, document, "configuration");
  if (fault) return refused("invalid-binding", fault.message);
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
