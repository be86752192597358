import { convertV4MiniflareOptions, Miniflare, type V4WorkerOptionsShape } from "miniflare";
import { packagePath } from "../../cli/local/package-files.ts";
import { MODEL_HOST, TOOL_HOST } from "../protocol.ts";
import { type Inspector, inspect } from "./inspector.ts";

const LOOPBACK = "127.0.0.1";
const GATEWAY = "gateway";

export interface Site {
  /** An empty folder for storage. */
  folder: string;
  /** The loopback origin that serves the model and the tool. No other host can be reached. */
  servicesOrigin: string;
  /** Opens the inspector, which slows the Worker a little. */
  inspected?: boolean;
}

export interface Workerd {
  origin: string;
  miniflare: Miniflare;
  inspector?: Inspector;
}

/** Every Worker gets the local platform's direct socket and its gateway, so that all pay the same for transport. */
export async function startWorkerd(
  worker: V4WorkerOptionsShape & { name: string },
  scriptPath: string,
  { folder, servicesOrigin, inspected }: Site,
): Promise<Workerd> {
  const common = { rootPath: packagePath("."), modules: true } as const;
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: LOOPBACK,
      port: 0,
      cf: false,
      inspectorPort: inspected ? 0 : undefined,
      resourcePersistencePath: folder,
      handleStructuredLogs: ({ level, message }) => level === "error" && console.error(message),
      workers: [
        { ...worker, ...common, scriptPath, outboundService: GATEWAY },
        {
          ...common,
          name: GATEWAY,
          scriptPath: "dist/local/gateway.js",
          compatibilityDate: worker.compatibilityDate,
          bindings: { routes: { [MODEL_HOST]: servicesOrigin, [TOOL_HOST]: servicesOrigin }, offline: true },
          unsafeDirectSockets: [{ host: LOOPBACK, port: 0, serviceName: worker.name }],
        },
      ],
    }),
  );
  const { origin } = await miniflare.unsafeGetDirectURL(GATEWAY);
  const inspector = inspected
    ? await inspect(new URL(`/core:user:${worker.name}`, await miniflare.getInspectorURL()))
    : undefined;
  return { origin, miniflare, inspector };
}
