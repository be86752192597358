import { spawn } from "node:child_process";
import { once } from "node:events";
import { vi } from "vitest";
import { packagePath } from "../../../cli/local/package-files.ts";
import { atEnd, scratchFolder } from "./cleanup.ts";

interface RunOptions {
  /** Written to stdin, which is then closed. */
  stdin?: string;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

// The launcher names the machine's own Node, which may be older than the one running the tests.
const NODE = process.env.ZOMBIE_CLI_NODE ?? process.execPath;
// Only these are passed on, so that no token or model key of the developer's reaches a test.
const { PATH, HOME, TMPDIR, XDG_CACHE_HOME } = process.env;

/**
 * The built `zombiectl`, or an installed `program`, with a ZOMBIE_STATE_DIR of its own. What it starts ends with the test file.
 *
 * @example const { code, stdout } = await createCli().run(["validate", folder]);
 */
export function createCli(defaults: RunOptions & { program?: string } = {}) {
  const [file, ...script] = defaults.program
    ? [defaults.program]
    : [NODE, packagePath("dist/cli/zombiectl.js")];
  const stateDir = scratchFolder();

  /** Starts a command and leaves it running. Without `stdin`, its input stays open: `child.stdin`. */
  function start(args: string[], { stdin, env, cwd = defaults.cwd }: RunOptions = {}) {
    const child = spawn(file, [...script, ...args], {
      cwd,
      env: { PATH, HOME, TMPDIR, XDG_CACHE_HOME, ZOMBIE_STATE_DIR: stateDir, ...defaults.env, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    // A command may end without reading its input.
    child.stdin.on("error", () => {});
    if (stdin !== undefined) child.stdin.end(stdin);

    const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
    const kill = (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return ended;
    };
    atEnd(() => kill("SIGKILL"));

    /** Waits until either stream has printed a match. */
    async function waitFor(pattern: RegExp, timeout = 30_000) {
      const printed = () => `${output.stdout}\n${output.stderr}`;
      const over = () => child.stdout.closed && child.stderr.closed;
      await vi.waitUntil(() => pattern.test(printed()) || over(), { timeout, interval: 10 }).catch(() => {});
      const match = pattern.exec(printed());
      if (!match) throw new Error(`zombiectl ${args.join(" ")} never printed ${pattern}:\n${printed()}`);
      return match;
    }

    return { child, output, ended, kill, waitFor };
  }

  /** Runs a command to its end: `{ code, signal, stdout, stderr }`. */
  const run = (args: string[], options: RunOptions = {}) => start(args, { stdin: "", ...options }).ended;

  /** Runs a command with --json and parses its one line. Throws unless it succeeds. */
  async function json(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await run([...args, "--json"], options);
    if (code !== 0) throw new Error(`zombiectl ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  return { stateDir, start, run, json };
}
