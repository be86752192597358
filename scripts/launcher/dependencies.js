import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** @typedef {{ version: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} Locked */

/**
 * @param {string} lockfile
 * @returns {Record<string, Locked>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {};
}

/**
 * This machine's native binaries count, though they are optional: an old Node leaves some of them out.
 * @param {Locked} locked
 */
function isNeeded({ optional, os, cpu, libc }) {
  return (
    !optional || (os?.includes(process.platform) && cpu?.includes(process.arch) && !libc?.includes("musl"))
  );
}

/** Runs `npm ci` in the current folder, unless node_modules already matches the lockfile. */
export function installDependencies() {
  const installed = packagesIn("node_modules/.package-lock.json");
  const current = Object.entries(packagesIn("package-lock.json")).every(
    ([path, locked]) => path === "" || !isNeeded(locked) || installed[path]?.version === locked.version,
  );
  if (current) return;

  console.error("Installing dependencies.");
  const flags = "--include=dev --include=optional --ignore-scripts --no-audit --no-fund --loglevel=error";
  const { status } = spawnSync("npm", ["ci", ...flags.split(" ")], { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error("`npm ci` failed. Fix what it reported above, and try again.");
}
