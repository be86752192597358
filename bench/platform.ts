import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import { ApiClient } from "../cli/client/api.ts";
import type { Manifest } from "../cli/local/manifest.ts";
import { migrate } from "../cli/local/migrate.ts";
import { ensureOwner, ownerSignIn } from "../cli/local/owner.ts";
import { readPackageFile } from "../cli/local/package-files.ts";
import { INSTRUCTIONS, MODEL_URL, type Records, TOOL_HOST, WEBHOOK_SECRET } from "./protocol.ts";
import { type Site, startWorkerd, type Workerd } from "./workerd/start.ts";

export const MANIFEST: Manifest = JSON.parse(readPackageFile("dist/local/manifest.json"));

const MODEL_SETTINGS = {
  PLATFORM_BASE_URL: MODEL_URL,
  PLATFORM_API_KEY: "the-benchmark's-model-key",
  PLATFORM_MODEL: "bench",
  PLATFORM_INPUT_PRICE: "1",
  PLATFORM_OUTPUT_PRICE: "4",
  PLATFORM_CONTEXT_TOKENS: "128000",
};

const STANDARD_AGENT = {
  triggers: [{ type: "webhook", source: "github" }],
  tools: ["http_request"],
  network: { allow: [TOOL_HOST] },
  budget: { daily_dollars: 1000 },
};

/** A TRIGGER.md in which `keys` replace the standard agent's. */
export function triggerOf(name: string, keys: object = {}): string {
  return `---\n${JSON.stringify({ name, "x-usezombie": { ...STANDARD_AGENT, ...keys } })}\n---\n`;
}

export interface Agent {
  name: string;
  params: { workspace_id: string; zombie_id: string };
  webhookUrl: URL;
}

interface Variant {
  /** The folder of a wrapper to run in place of the built Worker. */
  built?: string;
  settings?: Record<string, string>;
}

/** The built Worker with all its bindings and default settings, signed in as its owner. */
export class Platform {
  readonly workerd: Workerd;
  readonly folder: string;
  readonly token: string;
  readonly signIn: ReturnType<typeof ownerSignIn>;
  readonly api: ApiClient;
  readonly params: { workspace_id: string };
  readonly #sockets: WebSocket[] = [];

  static async start(site: Site, variant: Variant = {}): Promise<Platform> {
    const { built = "dist/worker", settings } = variant;
    const key = () => randomBytes(32).toString("base64");
    const secrets = { MASTER_KEY_1: key(), AUTH_SECRET: key(), SETUP_SECRET: key() };
    const bindings = { ...MANIFEST.worker.bindings, ...MODEL_SETTINGS, ...settings, ...secrets };
    const workerd = await startWorkerd({ ...MANIFEST.worker, bindings }, built, site);
    for (const { binding, migrations } of MANIFEST.databases) {
      await migrate(await workerd.miniflare.getD1Database(binding), migrations);
    }
    const { token, workspaceId } = await ensureOwner({ apiUrl: workerd.origin, secrets });
    const platform = new Platform(workerd, site.folder, { token, workspaceId, signIn: ownerSignIn(secrets) });
    await platform.addCredential("github", { webhook_secret: WEBHOOK_SECRET });
    return platform;
  }

  private constructor(
    workerd: Workerd,
    folder: string,
    { token, workspaceId, signIn }: Pick<Platform, "token" | "signIn"> & { workspaceId: string },
  ) {
    this.signIn = signIn;
    this.workerd = workerd;
    this.folder = folder;
    this.token = token;
    this.api = new ApiClient(workerd.origin, async () => token);
    this.params = { workspace_id: workspaceId };
  }

  async addCredential(name: string, data: Record<string, string>, params = this.params): Promise<void> {
    const request = { params, body: { name, data } };
    await this.api.call("POST /v1/workspaces/{workspace_id}/credentials", request);
  }

  async install(name: string, keys: object = {}, instructions = INSTRUCTIONS): Promise<Agent> {
    const { zombie_id, webhook_urls } = await this.api.call("POST /v1/workspaces/{workspace_id}/zombies", {
      params: this.params,
      body: { source_markdown: instructions, trigger_markdown: triggerOf(name, keys) },
    });
    return { name, params: { ...this.params, zombie_id }, webhookUrl: new URL(String(webhook_urls.github)) };
  }

  /** Reads the agent's whole history, and throws if a run has failed. */
  async records({ params }: Agent): Promise<Records> {
    const records = { stored: 0, completed: 0 };
    let cursor: string | undefined;
    do {
      const page = await this.api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events", {
        params,
        query: { limit: 200, cursor },
      });
      for (const { status, error } of page.items) {
        if (status === "rejected" || status === "duplicate") continue;
        if (error) throw new Error(`A run failed with ${error.code}: ${error.message}`);
        records.stored++;
        if (status === "processed") records.completed++;
      }
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return records;
  }

  async watch({ params }: Agent, token = this.token): Promise<WebSocket> {
    const route = "GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/socket";
    const socket = new WebSocket(this.api.urlOf(route, { params, query: {} }), {
      headers: { authorization: `Bearer ${token}` },
    });
    this.#sockets.push(socket);
    await once(socket, "open");
    return socket;
  }

  stop(): Promise<void> {
    for (const socket of this.#sockets) socket.terminate();
    return this.workerd.miniflare.dispose();
  }
}
