import { defineConfig } from "vitest/config";

// The checks that are too slow for `npm test`, or that need a package registry.
export default defineConfig({
  test: {
    include: ["test/release/*.test.ts"],
    globalSetup: "test/e2e/support/build.ts",
    maxWorkers: 1,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
