import { chmod, rm } from "node:fs/promises";
import { build } from "esbuild";

// Bundled CommonJS packages use `require` and `__filename`, which an ES module lacks.
const REQUIRE = `import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);`;

export async function buildCli(): Promise<void> {
  await rm("dist/cli", { recursive: true, force: true });
  await build({
    entryPoints: { zombiectl: "cli/main.ts", "platform-host": "cli/local/host.ts" },
    // Flat, so that the package's root is two folders above every chunk.
    outdir: "dist/cli",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: ["miniflare", "wrangler"],
    banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
    define: { __filename: "import.meta.filename" },
    logLevel: "warning",
  });
  await chmod("dist/cli/zombiectl.js", 0o755);
}
