// What ships with the application. `build.mjs` replaces this module with the files themselves.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const personas = { dir: join(import.meta.dirname, "personas") };
export const models = { dir: join(import.meta.dirname, "models") };
export const page = readFileSync(join(import.meta.dirname, "page.html"), "utf8");
