// Fails when the tables have changed and no migration has been generated for the change.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import config from "../drizzle.config.ts";

const copy = mkdtempSync(join(tmpdir(), "zombie-edge-migrations-"));
try {
  cpSync(String(config.out), copy, { recursive: true });
  const flags = [`--dialect=${config.dialect}`, `--schema=${config.schema}`, `--out=${relative(".", copy)}`];
  const output = execFileSync("drizzle-kit", ["generate", ...flags], { encoding: "utf8" });
  // drizzle-kit exits with 0 even when it fails, so only these words mean that all is well.
  if (!output.includes("No schema changes")) {
    console.error("The migrations do not match the tables. Run `npx drizzle-kit generate`.");
    process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true });
}
