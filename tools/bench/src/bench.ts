// `npm run bench [-- SECTION…]` prints the tables of docs/performance.md.
import os from "node:os";
import { benchCollections } from "./collections.ts";
import { benchFootprint } from "./footprint.ts";
import { benchGrowth } from "./growth.ts";
import { benchGrowthOfSources } from "./growth-of-sources.ts";
import { benchLimits } from "./limits.ts";
import { benchTargets } from "./targets.ts";

const SECTIONS = {
  targets: benchTargets,
  growth: benchGrowth,
  sources: benchGrowthOfSources,
  footprint: benchFootprint,
  limits: benchLimits,
  collections: benchCollections,
};

const wanted = process.argv.slice(2);
console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${os.type()} ${os.machine()}, Node ${process.version}`,
);
for (const [name, run] of Object.entries(SECTIONS))
  if (wanted.length === 0 || wanted.includes(name)) await run();
