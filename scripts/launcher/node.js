// Plain JavaScript with no dependencies: this runs first, on whatever Node the machine has.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/**
 * Each source puts `bin/node` in the folder that follows its arguments.
 * @type {[command: string, args: string][]}
 */
const SOURCES = [
  ["micromamba", "create nodejs=24 --yes --quiet --override-channels --channel conda-forge --prefix"],
  ["npm", "install node@24 --global --ignore-scripts=false --no-audit --no-fund --loglevel=error --prefix"],
];

/**
 * The path of a Node that can run the toolchain: this one, or else a cached Node 24.
 * @returns {string}
 */
export function toolchainNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;

  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "zombie-edge", "node-24");
  if (!existsSync(nodeIn(folder))) {
    console.error(`This is Node ${process.versions.node}, and the toolchain needs 22.19 or later.`);
    console.error(`Putting Node 24 in ${folder}. Your own Node stays as it is.`);
    install(folder);
  }
  return nodeIn(folder);
}

/** @param {string} folder */
function nodeIn(folder) {
  return join(folder, "bin", "node");
}

/**
 * Installs beside the folder and then renames, so that an interrupted install is never used.
 * @param {string} folder
 */
function install(folder) {
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}-`);
  try {
    for (const [command, args] of SOURCES) {
      const prefix = join(staging, command);
      // Progress goes to stderr, since stdout may be promised to JSON.
      spawnSync(command, [...args.split(" "), prefix], { stdio: ["ignore", 2, 2] });
      if (spawnSync(nodeIn(prefix), ["--version"]).status !== 0) continue;
      if (existsSync(nodeIn(folder))) return; // Another launcher was quicker.
      rmSync(folder, { recursive: true, force: true });
      return renameSync(prefix, folder);
    }
    throw new Error(
      "Neither micromamba nor npm could install Node 24. Install Node 22.19 or later yourself.",
    );
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
