import { exports } from "cloudflare:workers";
import { expect } from "vitest";
import { stringify } from "yaml";
import { signToken } from "../../../src/accounts/tokens.ts";
import { agentOf } from "./agent.ts";
import { SETTINGS } from "./settings.ts";

export const ORIGIN = "https://zombies.test";
export const WEBHOOK_SECRET = "test-webhook-secret-41c9";

/** One request to the Worker. Text and bytes are sent as they are, anything else as JSON. */
export async function request(method, path, { token, body, headers } = {}) {
  const isRaw = typeof body === "string" || body instanceof Uint8Array || body instanceof ReadableStream;
  const response = await exports.default.fetch(ORIGIN + path, {
    method,
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: isRaw ? body : JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

/** A client for one token. In a path, `~` stands for its workspace. */
export function clientOf({ token, workspace_id: workspaceId, tenant_id: tenantId, user_id: userId }) {
  const api = (method, path, body, headers) =>
    request(method, path.replace("~", `/v1/workspaces/${workspaceId}`), { token, body, headers });
  const client = {
    token,
    workspaceId,
    tenantId,
    userId,
    api,
    /** The body of a request that must succeed. */
    async ok(...call) {
      const { status, body } = await api(...call);
      expect(status, JSON.stringify(body)).toBeLessThan(300);
      return body;
    },
    credential: (name, data) => client.ok("POST", "~/credentials", { name, data }),
    async installFiles(files) {
      return agentOf(client, await client.ok("POST", "~/zombies", files));
    },
    /** Installs an agent from the keys of its TRIGGER.md. */
    install: (keys = {}, instructions) => client.installFiles(bundle(keys, instructions)),
    /** Installs an agent that GitHub wakes. */
    async installOnGithub(keys = {}, trigger = {}) {
      await client.credential("hook", { webhook_secret: WEBHOOK_SECRET });
      return client.install({
        triggers: [{ type: "webhook", source: "github", credential_name: "hook", ...trigger }],
        ...keys,
      });
    },
  };
  return client;
}

export function bundle(
  { name = `agent-${crypto.randomUUID().slice(0, 8)}`, ...keys },
  instructions = "You are a test agent.",
) {
  const runtime = { triggers: [{ type: "api" }], budget: { daily_dollars: 5 }, ...keys };
  return {
    source_markdown: instructions,
    trigger_markdown: `---\n${stringify({ name, "x-usezombie": runtime })}---\n`,
  };
}

async function enrol(path, extra) {
  const email = `${crypto.randomUUID()}@example.com`;
  const headers = { "cf-connecting-ip": `203.0.113.${Math.floor(Math.random() * 250)}` };
  const { status, body } = await request("POST", path, {
    body: { email, password: "correct horse battery", ...extra },
    headers,
  });
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return clientOf(body);
}

let theOwner;

/** The deployment's owner, whose tenant is postpaid. */
export async function owner() {
  theOwner ??= await enrol("/v1/setup", { setup_secret: SETTINGS.SETUP_SECRET });
  return theOwner;
}

/** The admin of a new prepaid tenant. */
export async function newTenant() {
  await owner();
  return enrol("/v1/signup");
}

/** The same member, with a token that lasts through a test's travels in time. */
export async function renewed({ userId, tenantId, workspaceId }) {
  const { token } = await signToken(
    SETTINGS,
    { userId, tenantId, role: "admin" },
    { origin: ORIGIN, lifetimeSeconds: 90 * 86_400 },
  );
  return clientOf({ token, workspace_id: workspaceId, tenant_id: tenantId, user_id: userId });
}
