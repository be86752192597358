import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_APPS = ["Chromium", "Google Chrome"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

const HOW_TO_INSTALL = `The browser tests need Chromium or Chrome, and fail without it. Install it:
  Debian:  sudo apt-get install chromium
  Ubuntu:  sudo snap install chromium
  Fedora:  sudo dnf install chromium
  macOS:   brew install --cask google-chrome
Or set CHROMIUM_PATH to a browser that you have.`;

function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  return process.env.CHROMIUM_PATH || [...onPath, ...MAC_APPS].find(existsSync);
}

/** The browser that the tests drive. Throws, saying what to install, when there is none. */
export function chromiumPath(): string {
  const path = findChromium();
  if (!path) throw new Error(HOW_TO_INSTALL);
  if (!existsSync(path)) throw new Error(`CHROMIUM_PATH is ${path}, where there is no file.`);
  return path;
}

/** Installs Debian's Chromium when there is no browser and no password is needed. */
export function installChromium(): void {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    console.error("Installing Chromium for the browser tests.");
    spawnSync("apt-get update -qq && apt-get install -qq --no-install-recommends chromium", {
      shell: true,
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    });
  }
  if (!findChromium()) console.error(HOW_TO_INSTALL);
}
