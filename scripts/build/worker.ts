import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { relative } from "node:path";
import { build, type Plugin } from "esbuild";
import type { V4WorkerOptionsShape } from "miniflare";
import type { Manifest } from "../../cli/local/manifest.ts";

/** Leaves Node's modules to the runtime. A `require` of one becomes an import, as in wrangler. */
const nodeBuiltins: Plugin = {
  name: "node-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined;
      const prefixed = path.replace(/^(node:)?/, "node:");
      return kind === "require-call"
        ? { path: prefixed, namespace: "required" }
        : { path: prefixed, external: true };
    });
    bundler.onLoad({ filter: /^/, namespace: "required" }, ({ path }) => ({
      contents: `import builtin from "${path}"; module.exports = builtin;`,
    }));
  },
};

/** Bundles with wrangler's settings: one file, in which an `import()` still evaluates on first use. */
export async function bundleForWorkerd(entry: string, outfile: string, keepNames = false): Promise<void> {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    define: { "process.env.NODE_ENV": '"production"', "navigator.userAgent": '"Cloudflare-Workers"' },
    keepNames,
    plugins: [nodeBuiltins],
    logLevel: "warning",
  });
}

async function readMigrations(folder: string, split: (sql: string) => string[]) {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  return Promise.all(
    names.map(async (name) => ({ name, statements: split(await readFile(`${folder}/${name}`, "utf8")) })),
  );
}

/** Makes the Worker, and wrangler.toml in the forms that `dev` and `deploy` read without loading wrangler. */
export async function buildWorker(): Promise<void> {
  const wrangler = await import("wrangler");
  const config = wrangler.unstable_readConfig({ config: "wrangler.toml" });
  const { name, main, d1_databases: databases } = config;
  if (!name || !main) throw new Error("wrangler.toml needs `name` and `main`.");

  await Promise.all([
    bundleForWorkerd(main, "dist/worker/index.js", config.keep_names ?? true),
    bundleForWorkerd("cli/local/migrator.ts", "dist/local/migrator.js"),
    bundleForWorkerd("cli/local/gateway.ts", "dist/local/gateway.js"),
    mkdir("dist/dashboard", { recursive: true }),
  ]);

  const { workerOptions } = wrangler.unstable_getMiniflareWorkerOptions(config);
  const { modulesRules: _, assets, ...worker }: V4WorkerOptionsShape = workerOptions;
  const manifest: Manifest = {
    // Paths stay relative, since the package may be installed elsewhere.
    worker: { ...worker, name, assets: assets && { ...assets, directory: relative(".", assets.directory) } },
    databases: await Promise.all(
      databases.map(async ({ binding, migrations_dir: folder = "migrations" }) => ({
        binding,
        migrations: await readMigrations(folder, wrangler.unstable_splitSqlQuery),
      })),
    ),
  };
  await writeFile("dist/local/manifest.json", JSON.stringify(manifest));
  const { rawConfig } = wrangler.experimental_readRawConfig({ config: "wrangler.toml" });
  await writeFile("dist/worker/wrangler.json", JSON.stringify(rawConfig));
}
