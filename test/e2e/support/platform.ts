import { ApiClient } from "../../../cli/client/api.ts";
import { type PlatformOptions, startPlatform } from "../../../cli/local/platform.ts";
import { type Service, serveHosts } from "../../../cli/local/serve-hosts.ts";
import { atEnd, scratchFolder } from "./cleanup.ts";
import { createCli } from "./cli.ts";

interface DevOptions {
  /** Stand-ins by host name. Every other host is refused. */
  hosts?: Record<string, Service>;
  /** The environment of `dev`, such as a model key. */
  env?: Record<string, string>;
  args?: string[];
  /** To start again on what an earlier platform left. */
  stateDir?: string;
}

async function routesTo(hosts: Record<string, Service>): Promise<Record<string, string>> {
  const { routes, close } = await serveHosts(hosts);
  atEnd(close);
  return routes;
}

/**
 * Runs `zombiectl dev` offline until the test file ends. Its `cli` is logged in, and so is `api`.
 *
 * @example const { cli } = await startDev({ hosts: { "slack.com": slackStandIn({ token }) } });
 */
export async function startDev({ hosts = {}, env, args = [], stateDir = scratchFolder() }: DevOptions = {}) {
  const routes = Object.entries(await routesTo(hosts)).flatMap((route) => ["--route", route.join("=")]);
  const cli = createCli();
  const flags = ["--json", "--offline", "--port", "0", "--state", stateDir, ...routes, ...args];
  const dev = cli.start(["dev", ...flags], { env });
  const [line] = await dev.waitFor(/^\{"api_url".*\}$/m);
  const { api_url: apiUrl, token, workspace_id: workspaceId } = JSON.parse(line);
  return { apiUrl, token, workspaceId, stateDir, cli, dev, api: new ApiClient(apiUrl, async () => token) };
}

/** A platform as a new deployment is: with no owner yet, and any settings. Offline, like `startDev`. */
export async function startDeployment({
  hosts = {},
  settings,
}: Pick<DevOptions, "hosts"> & Pick<PlatformOptions, "settings"> = {}) {
  const routes = await routesTo(hosts);
  const platform = await startPlatform({ stateDir: scratchFolder(), routes, offline: true, settings });
  atEnd(platform.stop);
  return platform;
}
