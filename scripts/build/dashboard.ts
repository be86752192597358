import { mkdirSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

/** Makes index.html, main.js and, from the styles that the code imports, main.css. */
export async function buildDashboard(): Promise<void> {
  mkdirSync("dist/dashboard", { recursive: true });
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
    logLevel: "warning",
  });
  await copyFile("dashboard/index.html", "dist/dashboard/index.html");
}
