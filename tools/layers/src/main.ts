import { join } from "node:path";
import { layerProblems } from "./check-layers.ts";

for (const problem of layerProblems(join(import.meta.dirname, "../../../packages"))) {
  console.error(`${problem}: see the table in docs/architecture.md`);
  process.exitCode = 1;
}
