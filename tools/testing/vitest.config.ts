import { defineConfig } from "vitest/config";

// Shared by every package. Tests import sibling packages as source, so none needs a build first.
export default defineConfig({
  ssr: { resolve: { conditions: ["@po-profiles/source", "node"] } },
  test: { root: process.cwd(), include: ["src/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 120_000 },
});
