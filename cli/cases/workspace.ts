import { randomUUID } from "node:crypto";
import type { AgentConfig } from "../../src/bundle/config.ts";
import { overlap } from "../../src/bundle/network.ts";
import { catalog } from "../../src/catalog.ts";
import { bodyOf } from "../bundles/read.ts";
import type { AgentPath } from "../client/agents.ts";
import type { ApiClient } from "../client/api.ts";
import type { Case } from "./case.ts";
import type { Test } from "./read.ts";

const NOWHERE = "unused.zombie-test.test";
const PROVIDER = "zombie-test-model";

type Shape = NonNullable<ReturnType<Case["credentials"]["get"]>>;

/** For a credential that the case does not describe: its service's hosts, else the allowed ones that no skill has. */
function likelyShape(name: string, { mcp, allowedHosts }: AgentConfig): Shape {
  const ofServers = mcp.filter(({ credential }) => credential === name).map(({ url }) => new URL(url).host);
  const exactHosts = (skills: typeof catalog.skills) =>
    skills.flatMap(({ hosts }) => hosts).filter((host) => !host.includes("*"));
  const ofService = exactHosts(
    catalog.skills.filter((skill) => skill.name === catalog.serviceOfCredential(name)),
  );
  const others = allowedHosts.filter((host) => !overlap([host], exactHosts(catalog.skills)));
  const hosts = [ofServers, ofService, others].find((list) => list.length > 0) ?? [NOWHERE];
  return { hosts, fields: ["api_token", "email"], allow_in: [] };
}

function madeUp({ hosts, fields, allow_in }: Shape): object {
  const valueFor = (field: string) =>
    /url$/i.test(field)
      ? `https://${hosts[0]?.replace("*", "any") ?? NOWHERE}/${randomUUID()}`
      : randomUUID();
  return {
    ...Object.fromEntries(fields.map((field) => [field, valueFor(field)])),
    hosts,
    allow_in: allow_in.length > 0 ? allow_in : undefined,
    webhook_secret: randomUUID(),
  };
}

/** Every credential without which the bundle would not install. */
function credentialsFor(config: AgentConfig, { credentials }: Case): Record<string, object> {
  const { notify, gates } = config;
  const hasSlack = config.credentials.some((name) => catalog.serviceOfCredential(name) === "slack");
  const needsSlack = !hasSlack && (gates.slack || (notify && "slack" in notify));
  const shapes = [...config.credentials, ...(needsSlack ? ["slack"] : [])].map((name): [string, Shape] => [
    name,
    credentials.get(name.toLowerCase()) ?? likelyShape(name, config),
  ]);
  if (notify && "webhook" in notify) {
    const shape = new Map(shapes).get(notify.webhook) ?? { hosts: [NOWHERE], fields: [], allow_in: [] };
    shapes.push([notify.webhook, { ...shape, fields: [...shape.fields, "url"] }]);
  }
  return Object.fromEntries(shapes.map(([name, shape]) => [name, madeUp(shape)]));
}

/**
 * Installs the bundle as it is, in a workspace of the case's own, so that no case spends another's budget.
 * `provider` is the model's credential; without one, the agent gets the platform's model.
 */
export async function installFor(
  api: ApiClient,
  { bundle, testCase }: Test,
  provider?: object,
): Promise<AgentPath> {
  const { config } = bundle;
  const { workspace_id } = await api.call("POST /v1/workspaces", { body: { name: `case-${randomUUID()}` } });
  const params = { workspace_id };
  const credentials = {
    ...credentialsFor(config, testCase),
    ...(provider && { [config.provider ?? PROVIDER]: provider }),
  };
  await Promise.all(
    Object.entries(credentials).map(([name, data]) =>
      api.call("POST /v1/workspaces/{workspace_id}/credentials", { params, body: { name, data } }),
    ),
  );
  if (provider && !config.provider) {
    const body = { mode: "self_managed", credential_ref: PROVIDER, workspace_id } as const;
    await api.call("PUT /v1/tenants/me/provider", { body });
  }
  const { zombie_id } = await api.call("POST /v1/workspaces/{workspace_id}/zombies", {
    params,
    body: bodyOf(bundle),
  });
  const agent = { workspace_id, zombie_id };
  // A stopped agent still makes dry runs, and its schedules start no real ones.
  if (config.triggers.some(({ type }) => type === "cron"))
    await api.call("PATCH /v1/workspaces/{workspace_id}/zombies/{zombie_id}", {
      params: agent,
      body: { status: "stopped" },
    });
  return agent;
}
