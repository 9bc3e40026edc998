import { mergeConfig } from "vitest/config";
import shared from "../testing/vitest.config.ts";

export default mergeConfig(shared, {
  test: {
    globalSetup: process.platform === "win32" ? [] : [`${import.meta.dirname}/src/wine.ts`],
    testTimeout: 180_000,
  },
});
