import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        // Single modules, run in workerd.
        plugins: [
          cloudflareTest({
            main: "test/modules/storage.ts",
            miniflare: {
              compatibilityDate: "2026-12-01",
              compatibilityFlags: ["nodejs_compat"],
              durableObjects: { STORAGE: { className: "Storage", useSQLite: true } },
            },
          }),
        ],
        test: { name: "modules", include: ["test/modules/**/*.test.ts"], testTimeout: 30_000 },
      },
    ],
  },
});
