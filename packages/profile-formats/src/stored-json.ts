import { Fault } from "@po-profiles/profile-diagnostics";
import { decodeUtf8 } from "./decode-text.ts";
import type { Validator } from "./schema-problems.ts";

/** A JSON file that only we write, so that no fault in it needs a place. Throws `Fault`. */
export function parseStoredJson<T>(validator: Validator<T>, bytes: Uint8Array): T {
  try {
    const document: unknown = JSON.parse(decodeUtf8(bytes) ?? "");
    if (validator(document)) return document;
  } catch {
    // Refused below, like any other content that we did not write.
  }
  throw new Fault("invalid", { message: "is damaged, or from a later release" });
}
