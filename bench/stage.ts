import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Services } from "./services.ts";
import type { Site } from "./workerd/start.ts";

/** Starts a system on fresh storage beside fresh services, lends both to `use`, and clears all of it away. */
export async function staged<System extends { stop(): Promise<void> }, Result>(
  start: (site: Site) => Promise<System>,
  use: (system: System, services: Services) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "zombie-edge-bench-"));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  // Miniflare turns Ctrl-C into an exit, which skips `finally`.
  process.once("exit", removeFolder);
  const services = new Services();
  let system: System | undefined;
  try {
    system = await start({ folder, servicesOrigin: await services.listen() });
    return await use(system, services);
  } finally {
    await system?.stop();
    services.close();
    process.off("exit", removeFolder);
    removeFolder();
  }
}
