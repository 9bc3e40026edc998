import { join } from "node:path";
import { pathToFileURL } from "node:url";

const DIST = join(import.meta.dirname, "../../../dist");

export const COMMAND = join(DIST, "po-profiles.js");
export const LIBRARY_URL = pathToFileURL(join(DIST, "index.js")).href;

export const library = (await import(LIBRARY_URL)) as typeof import("@po-profiles/profile-runtime");
export const prefill = (await import(
  pathToFileURL(join(DIST, "prefill.js")).href
)) as typeof import("@po-profiles/prefill-library");
