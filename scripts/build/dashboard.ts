import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

/** Makes index.html, main.js and, from the styles that the code imports, main.css. */
export async function buildDashboard(): Promise<void> {
  await build({
    entryPoints: ["dashboard/main.tsx"],
    outdir: "dist/dashboard",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    jsx: "automatic",
    jsxImportSource: "preact",
    loader: { ".woff2": "file" },
    logLevel: "warning",
  });
  for (const file of ["index.html", "icon.svg"])
    await copyFile(`dashboard/${file}`, `dist/dashboard/${file}`);
  await copyFile("node_modules/@fontsource-variable/inter/LICENSE", "dist/dashboard/inter-license.txt");
}
