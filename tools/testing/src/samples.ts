import type { TreeSpec } from "./tree.ts";

/** A one-pixel image. */
export const PNG: Uint8Array = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** The three files of a valid prefill example. */
export function example(library: string, id: string): TreeSpec {
  return {
    [`${library}/${id}/profile.json`]: JSON.stringify({
      schemaVersion: 1,
      id,
      name: `Name of ${id}`,
      description: "An example",
    }),
    [`${library}/${id}/user.md`]: `Question of ${id}`,
    [`${library}/${id}/assistant.md`]: `Answer of ${id}`,
  };
}
