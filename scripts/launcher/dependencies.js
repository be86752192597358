import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** @typedef {{ version?: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} Locked */

/** @param {string} path */
function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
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
  /** @type {[string, Locked][]} */
  const wanted = Object.entries(readJson("package-lock.json").packages ?? {});
  const current =
    // npm writes this file last, so an interrupted install lacks it.
    existsSync("node_modules/.package-lock.json") &&
    wanted.every(
      ([path, locked]) =>
        !path || !isNeeded(locked) || readJson(`${path}/package.json`).version === locked.version,
    );
  if (current) return;

  console.error("Installing dependencies.");
  // A global install from git builds here, and would pass its --global on.
  const flags =
    "--global=false --location=project --include=dev --include=optional --ignore-scripts --no-audit --no-fund --loglevel=error";
  const { status } = spawnSync("npm", ["ci", ...flags.split(" ")], { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error("`npm ci` failed. Fix what it reported above, and try again.");
}
