import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { packagePath } from "../../../cli/local/package-files.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { writeFiles } from "../support/files.ts";

// A project of its own, whose one dependency is a tarball, so that npm needs no network.
const cwd = scratchFolder();
cpSync(packagePath("scripts"), join(cwd, "scripts"), { recursive: true });

function lockDependency(version) {
  writeFiles(cwd, {
    "package.json": JSON.stringify({ type: "module", dependencies: { tool: `file:tool-${version}.tgz` } }),
    "tool/package.json": JSON.stringify({ name: "tool", version }),
  });
  execFileSync("npm", ["pack", "--silent", "./tool"], { cwd });
  execFileSync("npm", ["install", "--package-lock-only", "--offline", "--no-audit"], { cwd });
}

// The tarballs would otherwise end up in the developer's own cache.
vi.stubEnv("npm_config_cache", join(cwd, "cache"));

const launching = (code) => [
  process.execPath,
  ["scripts/launch.js", "node", "-e", code],
  { cwd, encoding: "utf8" },
];

test("dependencies are installed when they are missing or stale, and only then", () => {
  const installs = () =>
    spawnSync(...launching('require("tool/package.json")')).stderr.includes("Installing");
  lockDependency("1.0.0");
  expect([installs(), installs()]).toEqual([true, false]);
  lockDependency("2.0.0");
  expect([installs(), installs()]).toEqual([true, false]);
});

test("signals reach the command, and its exit code comes back", async () => {
  const launcher = spawn(
    ...launching(
      'process.on("SIGTERM", () => process.exit(7)); console.log("up"); setTimeout(() => {}, 9000)',
    ),
  );
  await once(launcher.stdout, "data");
  launcher.kill("SIGTERM");
  expect(await once(launcher, "exit")).toEqual([7, null]);
});
