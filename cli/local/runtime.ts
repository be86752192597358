import { Cron } from "croner";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { CliError, hasCode } from "../frame/errors.ts";
import type { Network } from "./gateway.ts";
import type { Manifest } from "./manifest.ts";
import { migrate } from "./migrate.ts";
import { packagePath, readPackageFile } from "./package-files.ts";

const LOOPBACK = "127.0.0.1";
const GATEWAY = "gateway";

interface RuntimeOptions {
  port: number;
  storage: string;
  network: Network;
  /** The Worker's secrets and settings. They reach workerd through a pipe, never a file. */
  variables: Record<string, string>;
}

function createMiniflare({ worker }: Manifest, { port, storage, network, variables }: RuntimeOptions) {
  const options = convertV4MiniflareOptions({
    host: LOOPBACK,
    port: 0,
    cf: false,
    resourcePersistencePath: storage,
    // Warnings are refusals, which the CLI or the sender has already shown.
    handleStructuredLogs: ({ level, message }) => level !== "warn" && console.error(message),
    workers: [
      {
        ...worker,
        rootPath: packagePath("."),
        modules: true,
        scriptPath: "dist/worker/index.js",
        bindings: { ...worker.bindings, ...variables },
        outboundService: GATEWAY,
      },
      {
        name: GATEWAY,
        rootPath: packagePath("."),
        modules: true,
        scriptPath: "dist/local/gateway.js",
        compatibilityDate: worker.compatibilityDate,
        bindings: { ...network },
        // The Worker's own socket would pass each request through miniflare's routers first.
        unsafeDirectSockets: [{ host: LOOPBACK, port, serviceName: worker.name }],
      },
    ],
  });
  return new Miniflare(options);
}

function fireCronTriggers(miniflare: Miniflare, schedules: string[]): void {
  for (const cron of schedules) {
    const report = (error: unknown) => console.error(`The cron trigger "${cron}" failed: ${error}`);
    new Cron(cron, { timezone: "UTC", catch: report }, async () => {
      const worker = await miniflare.getWorker();
      const { outcome } = await worker.scheduled({ cron, scheduledTime: new Date() });
      if (outcome !== "ok") report(outcome);
    });
  }
}

/** Runs the built Worker on workerd until this process ends, and returns its URL. */
export async function startRuntime(options: RuntimeOptions): Promise<string> {
  const manifest: Manifest = JSON.parse(readPackageFile("dist/local/manifest.json"));
  const miniflare = createMiniflare(manifest, options);
  const { origin } = await miniflare.unsafeGetDirectURL(GATEWAY).catch((error: unknown) => {
    if (!hasCode(error, "ERR_ADDRESS_IN_USE")) throw error;
    throw new CliError("PORT_IN_USE", `Port ${options.port} is in use.`, {
      hint: "Stop what is listening there, or choose another with --port (0 picks a free one).",
    });
  });
  for (const { binding, migrations } of manifest.databases) {
    await migrate(await miniflare.getD1Database(binding), migrations);
  }
  fireCronTriggers(miniflare, manifest.worker.cronTriggers ?? []);
  return origin;
}
