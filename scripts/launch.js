// Runs a command with the toolchain set up: `node scripts/launch.js vitest run`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { installDependencies } from "./launcher/dependencies.js";
import { mendGlobalGitInstall } from "./launcher/global-git-install.js";
import { toolchainNode } from "./launcher/node.js";
import { QUIET_WRANGLER } from "./launcher/quiet-wrangler.js";

try {
  process.chdir(fileURLToPath(new URL("..", import.meta.url)));
  mendGlobalGitInstall();
  const PATH = [dirname(toolchainNode()), resolve("node_modules/.bin"), process.env.PATH].join(delimiter);
  // Tests run the CLI on the machine's own Node, as its users will.
  Object.assign(process.env, QUIET_WRANGLER, { PATH });
  process.env.ZOMBIE_CLI_NODE ??= process.execPath;
  installDependencies();

  const [command = "node", ...args] = process.argv.slice(2);
  const child = spawn(command, args, { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
  process.exitCode = code ?? 128 + constants.signals[signal];
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
