import { fork } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { toolchainNode } from "../../scripts/launcher/node.js";
import { CliError } from "../frame/errors.ts";
import type { Network } from "./gateway-protocol.ts";
import type { HostReply, HostRequest } from "./host.ts";
import { packagePath } from "./package-files.ts";
import type { Secrets } from "./state.ts";

export interface PlatformOptions extends Partial<Network> {
  stateDir: string;
  /** The default, 0, picks a free one. */
  port?: number;
  /** Further variables for the Worker, such as a model key. They are never written to disk. */
  settings?: Record<string, string>;
}

export interface Platform {
  apiUrl: string;
  secrets: Secrets;
  /** Resolves once it has stopped, for whatever reason. */
  stopped: Promise<unknown>;
  /** Ends it at once. Work in progress goes on from its journal at the next start. */
  stop(): Promise<void>;
}

const ENDED_EARLY: HostReply = {
  code: "PLATFORM_ENDED",
  message: "The local platform ended while it was starting.",
  hint: "Fix the cause shown above, and start it again.",
};

/**
 * Runs the built Worker on workerd with all its bindings, on loopback. Works from Node 20, and never
 * outlives the calling process.
 */
export async function startPlatform(options: PlatformOptions): Promise<Platform> {
  const {
    stateDir,
    port = 0,
    routes = {},
    offline = false,
    privateHosts = {},
    privateCas = [],
    settings = {},
  } = options;
  const host = fork(packagePath("dist/cli/platform-host.js"), {
    execPath: toolchainNode(),
    execArgv: ["--disable-warning=ExperimentalWarning"],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    detached: true,
  });
  const stopped = once(host, "exit");
  const stop = async () => {
    if (host.connected) host.disconnect();
    await stopped;
  };

  const request: HostRequest = {
    port,
    stateDir: resolve(stateDir),
    network: { routes, offline, privateHosts, privateCas },
    settings,
  };
  host.send(request);
  const reply = await Promise.race([
    once(host, "message").then(([message]): HostReply => message),
    stopped.then((): HostReply => ENDED_EARLY),
  ]);
  if ("apiUrl" in reply) return { ...reply, stopped, stop };
  await stop();
  throw new CliError(reply.code, reply.message, { hint: reply.hint });
}
