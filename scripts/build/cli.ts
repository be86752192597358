import { chmod, rm, writeFile } from "node:fs/promises";
import { build, type Plugin } from "rolldown";
import { requiredPackages } from "./required-packages.ts";

// Flat, so that the package's root is two folders above every chunk.
const dir = "dist/cli";

const UNUSED = "\0unused";

/** Commander loads child_process at every start, for commands that are separate programs. None of ours is. */
const noSubprocesses: Plugin = {
  name: "no-subprocesses",
  resolveId: (id, importer) =>
    id === "node:child_process" && importer?.includes("commander") ? UNUSED : null,
  load: (id) => (id === UNUSED ? "export default {};" : null),
};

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
      // Node has had that function only since 20.16.
      transform: { ...shared.transform, define: { "process.getBuiltinModule": "module.require" } },
      plugins: [
        noSubprocesses,
        requiredPackages((input, file) =>
          build({ ...shared, input, output: { file: `${dir}/${file}`, format: "cjs", minify: true } }),
        ),
      ],
      // Node starts CommonJS much sooner than ES modules, and esbuild cannot split CommonJS into lazy chunks.
      output: {
        dir,
        format: "cjs",
        dynamicImportInCjs: false,
        minify: { mangle: { keepNames: true }, compress: { keepNames: { function: true, class: true } } },
        comments: false,
        charset: "ascii",
        postBanner: ({ isEntry }) => (isEntry ? "#!/usr/bin/env node" : ""),
      },
    },
    {
      ...shared,
      input: "cli/local/host.ts",
      // To import miniflare from an ES module, Node would first scan its megabytes for their format and exports.
      output: { file: `${dir}/platform-host.js`, format: "cjs", codeSplitting: false },
    },
  ]);
  await writeFile(`${dir}/package.json`, `${JSON.stringify({ type: "commonjs" })}\n`);
  await chmod(`${dir}/zombiectl.js`, 0o755);
}
