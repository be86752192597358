import { chmod, rm, writeFile } from "node:fs/promises";
import { build } from "rolldown";

// Flat, so that the package's root is two folders above every chunk.
const dir = "dist/cli";

export async function buildCli(): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  const shared = {
    platform: "node" as const,
    external: ["miniflare", "wrangler"],
    transform: { target: "node20" },
  };
  await build([
    {
      ...shared,
      input: { zombiectl: "cli/main.ts" },
      // Node starts CommonJS much sooner than ES modules, and esbuild cannot split CommonJS into lazy chunks.
      output: {
        dir,
        format: "cjs",
        dynamicImportInCjs: false,
        minify: { mangle: false },
        postBanner: ({ isEntry }) => (isEntry ? "#!/usr/bin/env node" : ""),
      },
    },
    {
      ...shared,
      input: "cli/local/host.ts",
      output: { file: `${dir}/platform-host.mjs`, codeSplitting: false },
    },
  ]);
  await writeFile(`${dir}/package.json`, `${JSON.stringify({ type: "commonjs" })}\n`);
  await chmod(`${dir}/zombiectl.js`, 0o755);
}
