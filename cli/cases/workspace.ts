import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { AgentConfig } from "../../src/bundle/config.ts";
import { overlap } from "../../src/bundle/network.ts";
import { catalog } from "../../src/catalog.ts";
import { isPublicHost } from "../../src/firewall/hosts.ts";
import { bodyOf } from "../bundles/files.ts";
import type { Bundle } from "../bundles/read.ts";
import type { AgentPath } from "../client/agents.ts";
import type { ApiClient } from "../client/api.ts";
import type { Case } from "./case.ts";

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

interface Setup {
  /** The shapes of the case's credentials. */
  credentials?: Case["credentials"];
  /** By service: fields to store in place of made-up ones. */
  serviceFields?: Record<string, object>;
  /** The model's credential. Without one, the agent gets the platform's model. */
  provider?: object;
  status?: "stopped";
}

/** Every credential without which the bundle would not install, or would reject a delivery. */
function credentialsFor(config: AgentConfig, { credentials, serviceFields }: Setup): Record<string, object> {
  const { notify, gates, incidents, triggers } = config;
  const hasSlack = config.credentials.some((name) => catalog.serviceOfCredential(name) === "slack");
  const needsSlack = !hasSlack && (gates.slack || incidents?.slack || (notify && "slack" in notify));
  const shapes = [...config.credentials, ...(needsSlack ? ["slack"] : [])].map((name): [string, Shape] => [
    name,
    credentials?.get(name.toLowerCase()) ?? likelyShape(name, config),
  ]);
  if (notify && "webhook" in notify) {
    const shape = new Map(shapes).get(notify.webhook) ?? { hosts: [NOWHERE], fields: [], allow_in: [] };
    shapes.push([notify.webhook, { ...shape, fields: [...shape.fields, "url"] }]);
  }
  const ofTriggers = triggers.flatMap((trigger) =>
    trigger.type === "webhook" ? [[trigger.credential, { webhook_secret: randomUUID() }]] : [],
  );
  const ofCalls = shapes.map(([name, shape]) => {
    const given = serviceFields?.[catalog.serviceOfCredential(name) ?? name];
    return [name, { ...madeUp(given ? { ...shape, fields: [] } : shape), ...given }];
  });
  return Object.fromEntries([...ofTriggers, ...ofCalls]);
}

function privateNamesOf({ config }: Bundle): string[] {
  return config.allowedHosts.filter((host) => !host.startsWith("*") && !isPublicHost(host));
}

/** Takes the bundles' private hosts to the stand-ins at `origin`, never to the real services. */
export function privateHostsAt(origin: string, bundles: Bundle[]): Record<string, string> {
  return Object.fromEntries(bundles.flatMap(privateNamesOf).map((host) => [host, origin]));
}

/** Gives each case a workspace of its own on one platform, so that no case spends another's budget. */
export class Workspaces {
  readonly #api: ApiClient;
  #tenantProvider: object | undefined;

  constructor(api: ApiClient) {
    this.#api = api;
  }

  async install(bundle: Bundle, setup: Setup): Promise<AgentPath> {
    const { provider, status } = setup;
    const api = this.#api;
    const { config } = bundle;
    const { workspace_id } = await api.call("POST /v1/workspaces", {
      body: { name: `case-${randomUUID()}` },
    });
    const params = { workspace_id };
    for (const host of privateNamesOf(bundle))
      await api.call("PUT /v1/workspaces/{workspace_id}/private-hosts/{host}", {
        params: { workspace_id, host },
      });
    const store = (name: string, data: object) =>
      api.call("POST /v1/workspaces/{workspace_id}/credentials", { params, body: { name, data } });
    await Promise.all(Object.entries(credentialsFor(config, setup)).map(([name, data]) => store(name, data)));
    if (provider && config.provider) await store(config.provider, provider);
    // A change of the tenant's model wakes the agents of all earlier cases, so it is made only when needed.
    else if (provider && !isDeepStrictEqual(provider, this.#tenantProvider)) {
      await store(PROVIDER, provider);
      await api.call("PUT /v1/tenants/me/provider", {
        body: { mode: "self_managed", credential_ref: PROVIDER, workspace_id },
      });
      this.#tenantProvider = provider;
    }
    const { zombie_id } = await api.call("POST /v1/workspaces/{workspace_id}/zombies", {
      params,
      // With a version, as in an import, the files may be those of an earlier release.
      body: { ...bodyOf(bundle), status, version: 1 },
    });
    return { workspace_id, zombie_id };
  }
}
