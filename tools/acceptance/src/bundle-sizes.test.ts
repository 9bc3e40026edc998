import { join } from "node:path";
import { BUILT } from "@po-profiles/testing";
import { build } from "esbuild";
import { expect, it } from "vitest";

it.each([
  ["prefill", 200_000],
  ["ai-sdk", 50_000],
])("adds little to a user's bundle with all of po-profiles/%s: under %i bytes", async (entry, limit) => {
  const options = { bundle: true, minify: true, format: "esm", platform: "node", write: false };
  const { outputFiles } = await build({ ...options, entryPoints: [join(BUILT, `${entry}.js`)] });
  expect(outputFiles[0].contents.length).toBeLessThan(limit);
});
