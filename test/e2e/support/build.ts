import { execFileSync } from "node:child_process";
import { packagePath } from "../../../cli/local/package-files.ts";

/** Vitest's global setup: every end-to-end test runs what this builds. */
export function setup(): void {
  execFileSync(process.execPath, [packagePath("scripts/build.ts")], { stdio: "inherit" });
}
